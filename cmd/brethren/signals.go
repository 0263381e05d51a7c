package main

import (
	"context"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

// untilSignal returns a context that ends at Ctrl-C, SIGTERM or SIGHUP, so that a
// command can keep its work. A second Ctrl-C or SIGTERM ends the process at once.
func untilSignal() context.Context {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	context.AfterFunc(ctx, func() {
		signal.Ignore(syscall.SIGHUP) // a terminal that closes sends it twice
		stop()
	})
	return ctx
}

// stopOnClosedOutput makes a pipe that closes end the command's context, as Ctrl-C
// does, where it would otherwise kill the process.
func stopOnClosedOutput(command *cobra.Command) {
	signal.Ignore(syscall.SIGPIPE)
	out, isFile := command.OutOrStdout().(*os.File)
	if !isFile {
		return
	}
	if info, err := out.Stat(); err == nil && info.Mode()&os.ModeNamedPipe != 0 {
		ctx, cancel := context.WithCancel(command.Context())
		command.SetContext(ctx)
		command.SetOut(cancelOnError{out, cancel})
	}
}

type cancelOnError struct {
	io.Writer
	cancel context.CancelFunc
}

func (w cancelOnError) Write(data []byte) (int, error) {
	n, err := w.Writer.Write(data)
	if err != nil {
		w.cancel()
	}
	return n, err
}
