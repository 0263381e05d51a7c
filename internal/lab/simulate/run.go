package simulate

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"sync"

	"golang.org/x/sync/errgroup"
)

// Run does the tasks in child processes, which run Child when started with this
// command. It calls each, never twice at once, as outcomes come. When ctx ends it
// loses only the tasks in progress.
func Run(ctx context.Context, command []string, processes int, hardware Hardware, tasks []Task, each func(Outcome) error) error {
	queue := make(chan Task, len(tasks))
	for _, task := range tasks {
		queue <- task
	}
	close(queue)
	var reporting sync.Mutex
	group, running := errgroup.WithContext(ctx)
	for range min(processes, len(tasks)) {
		group.Go(func() error {
			return runChild(running, command, hardware, queue, func(outcome Outcome) error {
				reporting.Lock()
				defer reporting.Unlock()
				return each(outcome)
			})
		})
	}
	if err := group.Wait(); ctx.Err() == nil {
		return err
	}
	return nil
}

func runChild(ctx context.Context, command []string, hardware Hardware, queue <-chan Task, each func(Outcome) error) error {
	child := exec.CommandContext(ctx, command[0], command[1:]...)
	child.Stderr = os.Stderr
	in, err := child.StdinPipe()
	if err != nil {
		return err
	}
	out, err := child.StdoutPipe()
	if err == nil {
		err = child.Start()
	}
	if err != nil {
		return err
	}
	defer child.Wait() //nolint:errcheck // a child that fails gives no outcome, which is reported below
	defer in.Close()
	tasks, outcomes := json.NewEncoder(in), json.NewDecoder(out)
	_ = tasks.Encode(hardware)
	for task := range queue {
		_ = tasks.Encode(task)
		var outcome Outcome
		if err := outcomes.Decode(&outcome); err != nil {
			return fmt.Errorf("the simulation of %s failed: %w", task.FEN, err)
		}
		if err := each(outcome); err != nil {
			return err
		}
	}
	return nil
}
