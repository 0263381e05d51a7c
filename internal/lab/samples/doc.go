// Package samples defines the training data: a labelled position in 28 bytes, and the file that holds
// them.
package samples
