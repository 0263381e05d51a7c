// Package settings fills in flags from other sources. A setting comes from its flag, else BRETHREN_<FLAG>,
// else the config file, else its default. Every value goes through the flag's own parser, and an error
// names the source.
package settings
