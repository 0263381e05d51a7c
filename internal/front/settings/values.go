package settings

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"
)

// Size is a number of bytes, as a flag. A bare number is in megabytes, and the
// units are powers of 1024, as in every chess GUI.
type Size int64

// Sizes.
const (
	MB Size = 1 << 20
	GB Size = 1 << 30

	maxSize = 1 << 50
)

var sizePattern = regexp.MustCompile(`^(\d+(?:\.\d+)?) ?(?:([kmgt])i?b?)?$`)

// Set reads 256, 512MB, 1.5G or 8GiB.
func (s *Size) Set(text string) error {
	match := sizePattern.FindStringSubmatch(strings.ToLower(strings.TrimSpace(text)))
	if match == nil {
		return errors.New("write megabytes, as 256, or give a unit, as 8GB")
	}
	unit := float64(MB)
	if match[2] != "" {
		unit = float64(int64(1024) << (10 * strings.Index("kmgt", match[2])))
	}
	number, err := strconv.ParseFloat(match[1], 64)
	if err != nil || number*unit > maxSize {
		return errors.New("no machine has that much memory")
	}
	*s = Size(number * unit)
	return nil
}

func (s Size) String() string {
	switch {
	case s == 0:
		return "0"
	case s%GB == 0:
		return fmt.Sprintf("%dGB", s/GB)
	case s%MB == 0:
		return fmt.Sprintf("%dMB", s/MB)
	}
	return fmt.Sprintf("%dKB", s>>10)
}

// Type names the value in help.
func (Size) Type() string { return "size" }

type choice struct {
	value   *string
	choices []string
}

// Choice returns a flag value that takes one of the choices. The first is the default.
func Choice(value *string, choices ...string) pflag.Value {
	*value = choices[0]
	return choice{value, choices}
}

func (c choice) String() string { return *c.value }
func (c choice) Type() string   { return strings.Join(c.choices, "|") }

func (c choice) Set(text string) error {
	text = strings.ToLower(text)
	if !slices.Contains(c.choices, text) {
		return fmt.Errorf("choose among %s", strings.Join(c.choices, ", "))
	}
	*c.value = text
	return nil
}
