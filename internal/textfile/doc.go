// Package textfile reads users' text files, and makes their text safe to show on
// a terminal. It decodes a file only if it has a byte order mark or the user
// names its encoding. Otherwise the bytes pass through unchanged.
package textfile
