// Package page serves the analysis page from the binary: plain HTML, CSS and ES
// modules in static/, with no build step and no outside request. The page does
// not know any game's rules: moves, notation and searches come from /api/v1.
package page
