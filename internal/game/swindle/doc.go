// Package swindle chooses among moves that do not win, by the mistakes that the opponent may make. For
// each root move, E0 is its value with best play, and E1 its value if the opponent makes at most one
// mistake within the horizon.
//
// Choose runs in the coordinator's process, and asks one question for each root move and horizon. Answer
// runs on a worker, and answers one by a study: a search of a Tree that the game provides.
package swindle
