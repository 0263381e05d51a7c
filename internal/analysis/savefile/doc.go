// Package savefile keeps an analysis in a file: the position, its lines and
// depth, and the shared table's entries, which stream through without being
// held in memory.
//
// A file is the magic line, a version, and frames: the analysis as JSON, any
// number of table batches, and an empty one at the end. A frame is a length, a
// payload and the CRC-32C of all the file before it, with big-endian numbers.
package savefile
