package api

import (
	"crypto/rand"
	"strings"
)

// What a coordinator accepts. Each is far above real use.
const (
	MaxRequestBytes    = 1 << 20
	MaxFileBytes       = 64 << 20
	MaxBatchBytes      = 1 << 20
	MaxDefinitionBytes = 128 << 10
	MaxFENBytes        = 8 << 10
	MaxMoves           = 50_000
	MaxTimeMS          = 10 * 365 * 24 * 3600 * 1000
	MaxContempt        = 1000
	MaxSearches        = 4096 // running or waiting
	MaxFiles           = 16   // running or waiting
	MaxStreams         = 8192
	MaxRequestRate     = 5000 // a second, from one address
)

// NewID makes a random ID for a search, short enough to type.
func NewID() string { return strings.ToLower(rand.Text()[:12]) }
