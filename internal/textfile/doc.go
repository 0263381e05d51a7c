// Package textfile decodes users' text files, so that parsers need not know how
// a file was saved.
package textfile
