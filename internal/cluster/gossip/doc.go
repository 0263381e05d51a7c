// Package gossip is the cluster's membership, on memberlist: who is alive, where
// the coordinator's broker is, and why a member cannot be joined. It may import
// secret.
package gossip
