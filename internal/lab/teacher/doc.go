// Package teacher scores positions with a network file that Stockfish 15.1 exported, to label
// training data. It gives the scores of Stockfish's network evaluation, without the cost of
// asking another process. The engine never uses it, and no such file is part of Brethren.
package teacher

//go:generate go run generate_avx2.go -out kernels_amd64.s -pkg teacher
