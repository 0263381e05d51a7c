// Package datagen makes training data: it plays varied games, has a labeller
// score some of their positions, and keeps the quiet ones. It may import the
// rules, the network, the search, uciclient and samples.
package datagen
