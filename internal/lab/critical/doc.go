// Package critical picks the positions of games in which a deep search changes its mind, and a
// deeper search by another engine agrees. They make a suite for the time to solution.
package critical
