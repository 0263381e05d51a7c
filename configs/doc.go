// Package configs embeds the definition files of the built-in large shogi
// variants. It imports nothing of the project.
package configs
