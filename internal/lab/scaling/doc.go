// Package scaling measures what more workers are worth. It searches the same positions to the same depth
// with each number of workers, from cleared tables, and summarises the runs as a table, raw rows and a
// chart.
package scaling
