package uciclient

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// After either of these errors the process is gone, and only Close may be called.
var (
	// ErrCrashed says that the engine exited unasked.
	ErrCrashed = errors.New("the engine exited")
	// ErrTimeout says that the engine took too long to answer, and was killed.
	ErrTimeout = errors.New("the engine did not answer in time")
)

const (
	defaultTimeout = 30 * time.Second
	quitTimeout    = 2 * time.Second
	maxLine        = 1 << 20
)

// Config says how to start an engine.
type Config struct {
	Path    string
	Args    []string
	Env     []string  // as NAME=VALUE, beside this process's own
	Options []Option  // set in order; one that the engine lacks is an error
	Stderr  io.Writer // nil discards it
	// Patience is how long the engine may take over uci, isready and stop.
	// Zero means 30 seconds.
	Patience time.Duration
}

// Option is a UCI option's setting. A button has no value.
type Option struct{ Name, Value string }

// ParseOption reads NAME=VALUE, or a button's bare NAME.
func ParseOption(text string) (Option, error) {
	name, value, _ := strings.Cut(text, "=")
	name = strings.TrimSpace(name)
	if name == "" {
		return Option{}, fmt.Errorf("option %q has no name: write NAME=VALUE", text)
	}
	return Option{name, strings.TrimSpace(value)}, nil
}

// Process is a running engine. One goroutine uses it at a time, but any may call
// Stop, Send, Kill and Close. The caller's goroutine does the reading, which
// saves a thread switch on every line.
type Process struct {
	name     string
	options  map[string]int // by lower-case name, with the max of a spin option
	patience time.Duration

	process *exec.Cmd
	exited  chan struct{}
	input   *os.File
	output  *os.File
	lines   *bufio.Scanner
	killed  atomic.Pointer[error] // why
	closing sync.Once
}

// Start runs an engine, sets its options and waits until it is ready. The
// context covers only that.
func Start(ctx context.Context, config Config) (*Process, error) {
	e, err := spawn(config)
	if err != nil {
		return nil, fmt.Errorf("starting %s: %w", config.Path, err)
	}
	if err := e.greet(ctx, config.Options); err != nil {
		e.Close()
		return nil, fmt.Errorf("starting %s: %w", config.Path, err)
	}
	return e, nil
}

func spawn(config Config) (*Process, error) {
	stdin, input, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer stdin.Close()
	output, stdout, err := os.Pipe()
	if err != nil {
		input.Close()
		return nil, err
	}
	defer stdout.Close()
	process := exec.Command(config.Path, config.Args...)
	process.Stdin, process.Stdout, process.Stderr = stdin, stdout, config.Stderr
	process.Env = append(os.Environ(), config.Env...)
	process.WaitDelay = quitTimeout
	ownProcessGroup(process)
	if err := process.Start(); err != nil {
		input.Close()
		output.Close()
		return nil, err
	}
	e := &Process{
		name: config.Path, options: map[string]int{}, patience: cmp.Or(config.Patience, defaultTimeout),
		process: process, exited: make(chan struct{}), input: input, output: output, lines: bufio.NewScanner(output),
	}
	e.lines.Buffer(make([]byte, 64<<10), maxLine)
	go func() {
		_ = process.Wait() // the exit status is read from ProcessState
		close(e.exited)
	}()
	return e, nil
}

func (e *Process) greet(ctx context.Context, options []Option) error {
	err := e.Exchange(ctx, "uci", func(line string) bool {
		if name, ok := strings.CutPrefix(line, "id name "); ok {
			e.name = strings.TrimSpace(name)
		} else if option, ok := strings.CutPrefix(line, "option name "); ok {
			name, rest, _ := strings.Cut(option, " type ")
			_, rest, _ = strings.Cut(rest, " max ")
			most, _ := nextWord(rest)
			e.options[strings.ToLower(strings.TrimSpace(name))], _ = strconv.Atoi(most) // zero if there is none
		}
		return line == "uciok"
	})
	if err != nil {
		return err
	}
	for _, option := range options {
		if err := e.SetOption(option.Name, option.Value); err != nil {
			return err
		}
	}
	return e.Ready(ctx)
}

// Name is what the engine calls itself.
func (e *Process) Name() string { return e.name }

// PID is the engine's process id.
func (e *Process) PID() int { return e.process.Process.Pid }

// HasOption reports whether the engine offers an option.
func (e *Process) HasOption(name string) bool {
	_, offered := e.options[strings.ToLower(name)]
	return offered
}

// OptionMax is the greatest value of a spin option, or zero if the engine has no such option.
func (e *Process) OptionMax(name string) int { return e.options[strings.ToLower(name)] }

// SetOption sets an option that the engine offers, without waiting for it.
func (e *Process) SetOption(name, value string) error {
	if !e.HasOption(name) {
		return fmt.Errorf("%s has no option %q", e.name, name)
	}
	if value == "" {
		return e.Send("setoption name " + name)
	}
	return e.Send("setoption name " + name + " value " + value)
}

// Ready sends isready, and waits for readyok.
func (e *Process) Ready(ctx context.Context) error {
	return e.Exchange(ctx, "isready", func(line string) bool { return line == "readyok" })
}

// NewGame makes the engine forget earlier searches, and waits for that.
func (e *Process) NewGame(ctx context.Context) error {
	if err := e.Send("ucinewgame"); err != nil {
		return err
	}
	return e.Ready(ctx)
}

// Send writes one command and waits for no answer.
func (e *Process) Send(command string) error {
	if err := oneLine(command); err != nil {
		return err
	}
	return e.write(command + "\n")
}

// Exchange sends a command and passes the engine's lines to last until that returns true. If the context
// ends first or Config.Patience passes, the engine is killed.
func (e *Process) Exchange(ctx context.Context, command string, last func(line string) bool) error {
	defer context.AfterFunc(ctx, func() { e.kill(ctx.Err()) })()
	defer time.AfterFunc(e.patience, func() { e.kill(ErrTimeout) }).Stop()
	if err := e.Send(command); err != nil {
		return err
	}
	for {
		line, err := e.read()
		if err != nil {
			return fmt.Errorf("after %q: %w", command, err)
		}
		if last(line) {
			return nil
		}
	}
}

// Kill ends the process at once. A call that is under way returns ErrCrashed.
func (e *Process) Kill() { e.kill(ErrCrashed) }

// Close asks the engine to quit, kills it if it will not, and waits for its end.
func (e *Process) Close() {
	e.closing.Do(func() {
		defer time.AfterFunc(quitTimeout, e.Kill).Stop()
		_, _ = e.input.WriteString("quit\n") // it may be dead already
		e.input.Close()
		<-e.exited
		e.output.Close()
	})
}

// CPUTime is the processor time that the engine used. Call it after Close.
func (e *Process) CPUTime() time.Duration {
	<-e.exited
	return e.process.ProcessState.UserTime() + e.process.ProcessState.SystemTime()
}

func oneLine(command string) error {
	if strings.ContainsAny(command, "\r\n") {
		return fmt.Errorf("the command %q has a line break in it", command)
	}
	return nil
}

func (e *Process) write(text string) error {
	if _, err := e.input.WriteString(text); err != nil {
		return e.death()
	}
	return nil
}

func (e *Process) read() (string, error) {
	if e.lines.Scan() {
		return strings.TrimSpace(e.lines.Text()), nil
	}
	if errors.Is(e.lines.Err(), bufio.ErrTooLong) {
		e.kill(fmt.Errorf("%w: it was killed for a line of over %d bytes", ErrCrashed, maxLine))
	}
	return "", e.death()
}

// kill also closes the pipes, which a wrapper script's child may hold open.
func (e *Process) kill(why error) {
	e.killed.CompareAndSwap(nil, &why)
	select {
	case <-e.exited:
	default:
		terminate(e.process.Process)
	}
	e.input.Close()
	e.output.Close()
}

// death waits for the process after a broken pipe, and returns why it ended.
func (e *Process) death() error {
	defer time.AfterFunc(quitTimeout, e.Kill).Stop()
	<-e.exited
	if why := e.killed.Load(); why != nil {
		return *why
	}
	return fmt.Errorf("%w (%v)", ErrCrashed, e.process.ProcessState)
}
