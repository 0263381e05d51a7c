// Package elo holds a match's statistics: Elo with its error from the counts of
// game pairs, and the sequential probability ratio test. It imports nothing of
// the project.
package elo
