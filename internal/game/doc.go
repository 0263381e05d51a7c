// Package game holds the values that every game and every part of the cluster
// agree on: moves, scores, depths, a search's set-up, limits and progress, and
// the notation that a game offers to users. It imports nothing of the project.
package game
