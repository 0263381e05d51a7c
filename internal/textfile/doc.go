// Package textfile turns the bytes of a user's file into text, so that no other
// reader has to know how the file was saved. It imports nothing of the project.
package textfile
