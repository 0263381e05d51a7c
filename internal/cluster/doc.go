// Package cluster puts a broker, a coordinator and workers together inside one
// process. Its folders do the same across machines: broker, gossip, secret and
// machine are the parts, daemon runs them, and rig, faults and soak put real
// processes through what happens to them. It knows no game.
package cluster
