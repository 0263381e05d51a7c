// Package swindle chooses among moves that do not win by what the opponent may
// get wrong. For each root move, E0 is its value with best play, and E1 its
// value if the opponent makes at most one mistake within the horizon.
//
// Choose runs beside the coordinator, and asks one question for each root move
// and horizon. Answer runs on a worker, over a Tree that the game provides. It
// may import game and job.
package swindle
