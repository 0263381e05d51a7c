// Package variants is the one place that knows which games there are. It reads
// a user's position in any of them, and joins their searches into one
// job.Engine. It may import the games, api, game, job and textfile.
package variants
