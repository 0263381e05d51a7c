// Package tune tunes the engine's constants by SPSA. It builds a copy of the engine in which the
// chosen constants are variables, so the shipped build keeps them as constants.
package tune
