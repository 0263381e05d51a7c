// Package elo computes match statistics from pentanomial counts: Elo with its error, and the
// sequential probability ratio test (SPRT).
package elo
