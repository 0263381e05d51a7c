// Package search is the chess alpha-beta: a principal variation search with
// quiescence, its pruning, reductions, extensions, move ordering and recognizers.
// It searches or expands one node at a time, as a job.Engine, and knows nothing
// of the cluster, iterative deepening or the clock. It may import hashtable and
// the internal packages for rules, evaluation, endings, jobs and sharing.
package search
