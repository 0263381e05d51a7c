// Package page serves the analysis page from the binary: plain HTML, CSS and ES
// modules in static/, with no build step and no outside request. The page knows
// no rules: moves, notation and searches all come from /api/v1. The package
// imports nothing of the project.
package page
