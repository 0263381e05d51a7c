package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"brethren/internal/chess/epd"
	"brethren/internal/engines/delegate"
	"brethren/internal/lab/bench"
	"brethren/internal/lab/critical"
	"brethren/internal/outfile"
	"brethren/search"
)

func init() { commands = append(commands, newCriticalCommand) }

const criticalHashMB = 32

func newCriticalCommand() *cobra.Command {
	var picker critical.Picker
	var engine, output string
	command := &cobra.Command{
		Use:   "critical PGN -o SUITE --engine PROGRAM",
		Short: "Pick the positions of a match's games in which a deep search changes its mind",
		Long: "Appends to SUITE the positions in which our search first plays a mistake and then finds better,\n" +
			"as a deeper search by another engine confirms. Stop it at any time: the same command resumes.",
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) (err error) {
			if picker.Least < 1000 || picker.Most <= picker.Least {
				return errors.New("--least is at least 1000 nodes, and --most is more")
			}
			judge, err := delegate.Start(command.Context(), delegate.Config{Path: engine, Hash: criticalHashMB << 20})
			if err != nil {
				return err
			}
			defer judge.Close()
			picker.Judge = judge
			picker.Runner, err = bench.NewRunner(search.Config{}, criticalHashMB)
			if err != nil {
				return err
			}
			defer picker.Runner.Close()
			return pickCritical(command, &picker, args[0], output)
		},
	}
	flags := command.Flags()
	flags.StringVarP(&output, "output", "o", "", "the EPD `file` to append to")
	flags.StringVar(&engine, "engine", "", "the UCI `program` that judges the moves")
	flags.Uint64Var(&picker.Least, "least", 300_000, "the fewest nodes that our search takes to solve a position")
	flags.Uint64Var(&picker.Most, "most", 10_000_000, "the most")
	_ = command.MarkFlagRequired("output") // they exist
	_ = command.MarkFlagRequired("engine")
	return command
}

// pickCritical gives each position the number of its game as its id, and resumes after the last.
func pickCritical(command *cobra.Command, picker *critical.Picker, input, output string) error {
	if err := (outfile.Rule{Force: true, Inputs: []string{input}}).Check(output); err != nil {
		return err
	}
	earlier, err := epd.ReadFile(output)
	done, count := 0, len(earlier)
	if count > 0 {
		done, err = strconv.Atoi(earlier[count-1].Value("id"))
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s is not from an earlier run: %w", output, err)
	}
	games, err := os.Open(input)
	if err != nil {
		return err
	}
	defer games.Close()
	suite, err := os.OpenFile(output, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	defer suite.Close()
	progress := newProgressLine()
	err = picker.Pick(command.Context(), games, done+1, func(number int, found []epd.Record) error {
		for _, record := range found {
			record.Set("id", strconv.Itoa(number))
			if _, err := fmt.Fprintln(suite, record); err != nil {
				return err
			}
		}
		count += len(found)
		progress.show("%d games, %d positions", number, count)
		return nil
	})
	progress.clear()
	if err != nil && command.Context().Err() == nil {
		return fmt.Errorf("%s: %w", input, err)
	}
	command.Printf("%s holds %d positions\n", output, count)
	return nil
}
