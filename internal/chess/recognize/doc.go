// Package recognize holds interior-node recognizers, as in Heinz's DarkThought. A position's material
// selects one in constant time. It returns a score and a bound, like a table entry, or declines. A
// recognizer must never be wrong, so it declines when in doubt. `brethren-lab recognizers check` tests
// them all against tablebases.
//
// To add one, write its function and give it a line in rules.
package recognize
