// Package recognize holds interior-node recognizers, after Heinz's DarkThought.
// A position's material selects one in constant time, and it answers like a
// table entry or not at all. None may ever be wrong: where in doubt it declines,
// and brethren-lab recognizers checks them all against tablebases.
//
// To add one, write its function and give it a line in rules. It may import
// chess and game.
package recognize
