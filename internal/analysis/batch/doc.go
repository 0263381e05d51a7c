// Package batch analyses PGN and EPD files. It sends each position to one of a
// cluster's workers, writes the annotated file in the input's order and in
// constant memory, and can resume after a kill.
package batch
