// Package outcomes checks and measures what the engine does with known outcomes:
// the recognizers against tablebases, the nodes and games that they gain, basic
// mates, mate scores and swindles.
package outcomes
