package delegate

import (
	"context"
	"log/slog"
	"strconv"
	"time"

	"brethren/internal/engines/uciclient"
)

// Config says which engine to run, and how.
type Config struct {
	Path    string
	Options []string // NAME=VALUE; they win over Threads and Hash
	Threads int      // zero leaves the engine's default
	Hash    int64    // in bytes; zero leaves the engine's default
	// SyzygyPath goes to an engine that has that option, unless Options set it too.
	SyzygyPath string
	// Patience is how long the engine may be silent at the start of a search, or after a stop. Zero is 4 seconds.
	Patience time.Duration
	Logger   *slog.Logger
}

// launch starts the engine and waits until it is ready.
func launch(ctx context.Context, config Config) (*uciclient.Process, error) {
	engine, err := uciclient.Start(ctx, uciclient.Config{Path: config.Path})
	if err != nil {
		return nil, err
	}
	if err := configure(ctx, engine, config); err != nil {
		engine.Close()
		return nil, err
	}
	return engine, nil
}

func configure(ctx context.Context, engine *uciclient.Process, config Config) error {
	var options []uciclient.Option
	if config.Threads > 0 && engine.HasOption("Threads") {
		options = append(options, uciclient.Option{Name: "Threads", Value: strconv.Itoa(config.Threads)})
	}
	if config.Hash > 0 && engine.HasOption("Hash") {
		options = append(options, uciclient.Option{Name: "Hash", Value: strconv.FormatInt(max(1, config.Hash>>20), 10)})
	}
	if config.SyzygyPath != "" && engine.HasOption("SyzygyPath") {
		options = append(options, uciclient.Option{Name: "SyzygyPath", Value: config.SyzygyPath})
	}
	if engine.HasOption("OwnBook") { // a book move has no score
		options = append(options, uciclient.Option{Name: "OwnBook", Value: "false"})
	}
	for _, text := range config.Options {
		option, err := uciclient.ParseOption(text)
		if err != nil {
			return err
		}
		options = append(options, option)
	}
	for _, option := range options {
		if err := engine.SetOption(option.Name, option.Value); err != nil {
			return err
		}
	}
	return engine.Ready(ctx)
}
