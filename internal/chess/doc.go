// Package chess holds the rules and notation of chess and Chess960: a position
// as a value with bitboards, legal move generation, static exchanges, the draw
// rules, FEN, SAN and coordinate moves. It may import only internal/game.
package chess
