package rig

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"
)

// keptOutput is how much of the end of a process's output is kept.
const keptOutput = 1 << 20

// Process is a program that the rig started.
type Process struct {
	Name           string
	Host           *Host
	Stdout, Stderr Output

	command *exec.Cmd
	done    chan struct{}
}

// Output is what a process has written so far.
type Output struct {
	mu   sync.Mutex
	text []byte
}

func (o *Output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.text = append(o.text, p...)
	if len(o.text) > 2*keptOutput {
		o.text = append([]byte(nil), o.text[len(o.text)-keptOutput:]...)
	}
	return len(p), nil
}

func (o *Output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return string(o.text)
}

// Has reports whether one line holds all the texts.
func (o *Output) Has(texts ...string) bool {
lines:
	for line := range strings.Lines(o.String()) {
		for _, text := range texts {
			if !strings.Contains(line, text) {
				continue lines
			}
		}
		return true
	}
	return false
}

// Start runs a command on the host. The kernel kills it if this process exits.
func (h *Host) Start(name string, command *exec.Cmd) (*Process, error) {
	p := &Process{Name: name, Host: h, command: command, done: make(chan struct{})}
	command.Stdout, command.Stderr = &p.Stdout, &p.Stderr
	if command.SysProcAttr == nil {
		command.SysProcAttr = &syscall.SysProcAttr{}
	}
	command.SysProcAttr.Pdeathsig = syscall.SIGKILL
	command.WaitDelay = time.Second // its children may hold its output open
	if err := h.Do(command.Start); err != nil {
		return nil, fmt.Errorf("starting %s: %w", name, err)
	}
	go func() {
		_ = command.Wait() // Wait reports the status
		close(p.done)
	}()
	return p, nil
}

// Signal does nothing to a process that has ended.
func (p *Process) Signal(signal syscall.Signal) { _ = p.command.Process.Signal(signal) }

// Kill ends the process at once, and waits for that.
func (p *Process) Kill() {
	p.Signal(syscall.SIGKILL)
	p.Wait()
}

// Wait returns the exit status: -1 after a signal.
func (p *Process) Wait() int {
	<-p.done
	return p.command.ProcessState.ExitCode()
}

// Ended reports whether the process has exited.
func (p *Process) Ended() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// PID is the process's id.
func (p *Process) PID() int { return p.command.Process.Pid }

// Usage is what the kernel says of a process.
type Usage struct {
	CPU      time.Duration
	Resident int64 // bytes
	Files    int   // open ones, sockets included
}

// UsageOf reads a running process's usage.
func UsageOf(pid int) (Usage, error) {
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return Usage{}, err
	}
	fields := strings.Fields(string(text[strings.LastIndexByte(string(text), ')')+1:]))
	field := func(number int) int64 { // as proc(5) numbers them
		n, _ := strconv.ParseInt(fields[number-3], 10, 64)
		return n
	}
	const tick = 10 * time.Millisecond
	files, err := os.ReadDir(fmt.Sprintf("/proc/%d/fd", pid))
	return Usage{CPU: time.Duration(field(14)+field(15)) * tick, Resident: field(24) * int64(os.Getpagesize()), Files: len(files)}, err
}
