// Package match plays two UCI engines against each other, in pairs of games, and keeps the games in a
// PGN file from which a match can be resumed.
package match
