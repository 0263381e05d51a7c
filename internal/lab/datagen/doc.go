// Package datagen makes training data: it plays varied games, has a labeller (an engine) score some of
// their positions, and keeps the quiet ones.
package datagen
