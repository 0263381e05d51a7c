// Package game holds the values that every game and every part of the cluster
// share: moves, scores, depths, a search's set-up, limits and progress, and the
// interface to a game's rules and notation.
package game
