// Package settings gives every flag of every command three more sources: a
// setting comes from its flag, else BRETHREN_<FLAG>, else the config file, else
// its default. Values from all sources go through the flag's own parser, so a
// mistake in any of them is an error that names its place. It may import only
// internal/textfile.
package settings
