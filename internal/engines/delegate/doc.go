// Package delegate lets another UCI engine search in place of Brethren's own search. It translates between
// the cluster's moves and scores and UCI's, checks every line against the rules, and restarts an engine
// that has crashed.
package delegate
