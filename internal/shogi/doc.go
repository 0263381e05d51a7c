// Package shogi offers large shogi with hook movers to the rest of the program:
// Dai Dai shogi, Maka Dai Dai shogi and users' own variants, as a game.Position
// and a job.Engine. Below it, variant reads definitions, board has the rules and
// the attack map, and search has the search. It may import those, game and job.
package shogi
