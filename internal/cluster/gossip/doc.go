// Package gossip tracks cluster membership with memberlist: which processes are alive, and where the
// coordinator's broker is. It also explains why a join failed.
package gossip
