// Package samples owns the training data: a labelled position in 28 bytes, and
// the file that holds them. It imports nothing of the project.
package samples
