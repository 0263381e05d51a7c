// Package delegate lets another UCI engine stand in for Brethren's own search on
// whole positions, for `worker --engine` and test suites. It translates between the
// cluster's moves and scores and UCI's, trusts no line that it has not checked
// by the rules, and restarts an engine that has crashed. It imports chess, game,
// job, split and uciclient.
package delegate
