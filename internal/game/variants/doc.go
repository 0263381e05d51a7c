// Package variants is the registry of games. It reads a user's position in any
// of them, and joins their searches into one job.Engine.
//
// To add a game, implement game.Position and job.Engine, and add an entry to games.
package variants
