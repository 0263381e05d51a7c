// Package secret holds a cluster's secret, derives the gossip key and the broker's credentials from it,
// and keeps it out of logs.
package secret
