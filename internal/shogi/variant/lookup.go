package variant

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"brethren/configs"
	"brethren/internal/game"
)

// Names lists the built-in variants.
func Names() []string { return []string{"daidai", "makadaidai"} }

// recent caches the last few parsed variants, since every job carries its variant.
var recent struct {
	sync.Mutex
	entries [4]parsed
	next    int
}

type parsed struct {
	name, definition string
	variant          *Variant
}

// Of returns a set-up's variant: its own definition if it has one, else the
// built-in variant that it names.
func Of(setup *game.Setup) (*Variant, error) {
	recent.Lock()
	defer recent.Unlock()
	for _, entry := range recent.entries {
		if entry.variant != nil && entry.name == setup.Variant && entry.definition == setup.Definition {
			return entry.variant, nil
		}
	}
	text, err := definitionOf(setup)
	if err != nil {
		return nil, err
	}
	v, err := Parse(text)
	if err != nil {
		return nil, fmt.Errorf("variant definition: %w", err)
	}
	recent.entries[recent.next] = parsed{setup.Variant, setup.Definition, v}
	recent.next = (recent.next + 1) % len(recent.entries)
	return v, nil
}

func definitionOf(setup *game.Setup) (string, error) {
	if setup.Definition != "" {
		return setup.Definition, nil
	}
	if !slices.Contains(Names(), setup.Variant) {
		return "", fmt.Errorf("unknown variant %q: the large shogi games are %s", setup.Variant, strings.Join(Names(), " and "))
	}
	text, err := configs.Variants.ReadFile("variants/" + setup.Variant + ".txt")
	return string(text), err
}
