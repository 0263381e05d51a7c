// Command brethren-lab holds the engine developer's tools: it makes training
// data, trains networks and plays matches.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"brethren/internal/textfile"
)

// commands are added by each file's init.
var commands []func() *cobra.Command

func main() {
	ctx, release := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, release) // a second signal ends the process at once
	root := &cobra.Command{
		Use:           "brethren-lab",
		Short:         "Make training data, train networks and play matches",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	for _, command := range commands {
		root.AddCommand(command())
	}
	if err := root.ExecuteContext(ctx); err != nil {
		fmt.Fprintln(os.Stderr, "brethren-lab:", textfile.Harmless(err.Error()))
		os.Exit(1)
	}
}
