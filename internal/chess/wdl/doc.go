// Package wdl turns a chess score into chances of a win, a draw and a loss. It
// owns the model's shape and its fitted numbers, and may import game.
package wdl
