// Package secret holds a cluster's one secret, derives the gossip key and the
// broker's credentials from it, and keeps it out of logs. It may import textfile.
package secret
