package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"brethren/internal/front/display"
	"brethren/internal/game/variants"
)

func init() { register("", newPerftCommand) }

func newPerftCommand() *cobra.Command {
	var flags positionFlags
	var depth int
	command := &cobra.Command{
		Use:   "perft [FEN] --depth N",
		Short: "Count the leaves below each move; the last line is the total",
		RunE: func(command *cobra.Command, args []string) error {
			position, err := flags.position(strings.Join(args, " "))
			if err != nil {
				return err
			}
			_, board, err := variants.Read(position)
			if err != nil {
				return err
			}
			began, out := time.Now(), command.OutOrStdout()
			total, err := variants.Perft(command.Context(), board, depth, func(move string, leaves uint64) {
				fmt.Fprintf(out, "%s: %d\n", move, leaves)
			})
			if err != nil {
				return err
			}
			if took := time.Since(began); took > 100*time.Millisecond {
				command.PrintErrf("%v, %s leaves a second\n", took.Round(time.Millisecond), display.Count(uint64(float64(total)/took.Seconds())))
			}
			_, err = fmt.Fprintf(out, "%d\n", total)
			return err
		},
	}
	flags.add(command)
	command.Flags().IntVar(&depth, "depth", 0, "the depth, in plies")
	_ = command.MarkFlagRequired("depth") // it exists
	return command
}
