// Package display prints searches and clusters: as tables for people, with
// scores from White's side and moves in SAN, or as JSON lines for scripts.
// Results go to one writer, and progress and notes to another.
package display
