// Package chess holds the rules and notation of chess and Chess960: bitboard positions with copy-make,
// legal move generation, static exchange evaluation, the draw rules, FEN, SAN and coordinate moves.
package chess
