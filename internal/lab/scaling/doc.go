// Package scaling measures what more workers are worth: it searches the same
// positions to the same depth with each number of workers, from cold tables, and
// sums the runs up as a table, raw rows and a chart. It may import trial,
// cluster, variants, bench, uciclient and api.
package scaling
