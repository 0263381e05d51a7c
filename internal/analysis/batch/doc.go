// Package batch analyses whole files: it spreads the positions of a PGN or EPD
// file over a cluster's workers, writes the annotated file in the input's order
// and in constant memory, and resumes after a kill. It reaches the cluster only
// through api.Cluster, and imports api, epd, pgn, textfile and the games' rules.
package batch
