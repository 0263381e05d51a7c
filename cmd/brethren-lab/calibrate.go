package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"brethren/internal/lab/calibrate"
)

func init() { commands = append(commands, newCalibrateCommand) }

func newCalibrateCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "calibrate PGN...",
		Short: "Fit the win/draw/loss model to the games of an engine against itself",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, paths []string) error {
			var observations calibrate.Observations
			for _, path := range paths {
				if err := observations.Read(path); err != nil {
					return err
				}
			}
			model, err := observations.Fit()
			if err != nil {
				return err
			}
			fmt.Printf("%d games, %d scored moves\n", observations.Games, observations.Moves)
			fmt.Printf("Model{Ending: Curve{Even: %.0f, Spread: %.0f}, Opening: Curve{Even: %.0f, Spread: %.0f}}\n",
				model.Ending.Even, model.Ending.Spread, model.Opening.Even, model.Opening.Spread)
			return nil
		},
	}
}
