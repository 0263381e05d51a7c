// Package wdl converts a chess score into win, draw and loss probabilities, with a logistic model that
// is fitted to games.
package wdl
