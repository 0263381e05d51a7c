// Brethren is a chess engine that thinks about one position on many machines.
// This package holds its flags and printing: each command has a file, which
// registers it.
package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"brethren/internal/api"
	"brethren/internal/front/settings"
	"brethren/internal/textfile"
)

// Exit statuses.
const (
	exitFailed = 1
	exitUsage  = 2
)

func main() {
	ctx := untilSignal()
	cobra.MousetrapHelpText = "" // a GUI on Windows may start it as Explorer does
	os.Exit(run(ctx, newRoot(), os.Args[1:]))
}

// run executes a command line and returns the exit status.
func run(ctx context.Context, root *cobra.Command, args []string) int {
	parsed := false
	root.PersistentPreRunE = func(command *cobra.Command, _ []string) error {
		if err := settings.Apply(command); err != nil {
			return err
		}
		if err := command.ValidateRequiredFlags(); err != nil {
			return err
		}
		parsed = true
		return nil
	}
	root.SetArgs(withDefaultCommand(root, args))
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	fmt.Fprintf(root.ErrOrStderr(), "brethren: %s\n", textfile.Harmless(err.Error()))
	if !parsed {
		fmt.Fprintf(root.ErrOrStderr(), "See '%s --help'.\n", command.CommandPath())
	}
	if !parsed || api.KindOf(err) == api.Invalid {
		return exitUsage
	}
	return exitFailed
}

// withDefaultCommand makes a command line that names no command run uci.
func withDefaultCommand(root *cobra.Command, args []string) []string {
	if len(args) > 0 {
		asksRoot := args[0] == "-h" || args[0] == "--help" || args[0] == "--version"
		if found, _, _ := root.Find(args); found != root || asksRoot || !strings.HasPrefix(args[0], "-") {
			return args
		}
	}
	return append([]string{"uci"}, args...)
}

// commands holds each command's maker, by the name of its parent.
var commands = map[string][]func() *cobra.Command{}

// register adds a command below the named one, or below the root for "".
func register(parent string, maker func() *cobra.Command) {
	commands[parent] = append(commands[parent], maker)
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "brethren",
		Short: "A chess engine that thinks about one position on many machines",
		Long: `Brethren is a chess engine that thinks about one position on many machines.
With no command it is a UCI engine.

Each setting comes from its flag, else BRETHREN_<FLAG>, else the config file.`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	flags := root.PersistentFlags()
	flags.String(settings.ConfigFlag, "", "read settings from this `file`, not from brethren/brethren.yaml in the user's config folder")
	flags.String("secret-file", "", "read the cluster's secret from this `file` (or set BRETHREN_SECRET)")
	settings.Confidential(flags, new(string), "secret")
	flags.Var(settings.Choice(new(string), "info", "debug", "warn", "error"), "log-level", "the lowest level to log")
	flags.Var(settings.Choice(new(string), "text", "json"), "log-format", "how to write logs")
	addChildren(root, "")
	return root
}

func addChildren(parent *cobra.Command, name string) {
	for _, maker := range commands[name] {
		child := maker()
		parent.AddCommand(child)
		addChildren(child, child.Name())
	}
}

// newLogger returns a daemon's logger, as --log-level and --log-format describe it.
func newLogger(command *cobra.Command) *slog.Logger {
	return loggerFrom(command, slog.LevelInfo)
}

// quietLogger is newLogger for a command that prints results: unless asked, it
// logs only warnings.
func quietLogger(command *cobra.Command) *slog.Logger {
	return loggerFrom(command, slog.LevelWarn)
}

func loggerFrom(command *cobra.Command, level slog.Level) *slog.Logger {
	if flag := command.Flag("log-level"); flag.Changed {
		_ = level.UnmarshalText([]byte(flag.Value.String())) // the flag takes only levels
	}
	options := &slog.HandlerOptions{Level: level}
	if command.Flag("log-format").Value.String() == "json" {
		return slog.New(slog.NewJSONHandler(command.ErrOrStderr(), options))
	}
	return slog.New(slog.NewTextHandler(command.ErrOrStderr(), options))
}
