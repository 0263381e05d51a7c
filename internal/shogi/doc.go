// Package shogi implements large shogi with hook movers (Dai Dai shogi, Maka Dai Dai shogi and users'
// own variants) as a game.Position and a job.Engine. Below it, variant reads definition files, board
// has the rules and the attack map, and search has the search.
package shogi
