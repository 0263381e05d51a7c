// Package calibrate fits the win/draw/loss model to the scores and results of a match's games.
package calibrate
