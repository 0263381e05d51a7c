// Package delegate lets another UCI engine search in place of Brethren's own search. It translates between
// the cluster's moves and scores and UCI's, and checks every line against the rules. It holds the engine
// to a task's limits and moves whichever commands the engine obeys, and restarts one that crashes or
// hangs.
package delegate
