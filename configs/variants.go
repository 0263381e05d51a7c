package configs

import "embed"

// Variants holds variants/NAME.txt for each built-in variant.
//
//go:embed variants/*.txt
var Variants embed.FS
