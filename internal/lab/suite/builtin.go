package suite

import (
	"embed"
	"fmt"
	"os"
)

// Critical names the built-in suite's half for reporting. The other half, "critical-tune", is for tuning.
const Critical = "critical"

//go:embed builtin/*.epd
var builtIn embed.FS

// Load returns the problems of a built-in suite, or else those of a file.
func Load(nameOrPath string, chess960 bool) ([]Problem, error) {
	file, err := builtIn.Open("builtin/" + nameOrPath + ".epd")
	if err != nil {
		file, err = os.Open(nameOrPath)
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	problems, err := Read(file, chess960)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", nameOrPath, err)
	}
	return problems, nil
}
