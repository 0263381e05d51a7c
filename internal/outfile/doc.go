// Package outfile holds the one rule for every file that a command writes: an
// existing file is replaced only with --force, and an input never is. It also
// replaces files atomically.
package outfile
