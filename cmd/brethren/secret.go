package main

import (
	"os"
	"strings"

	"github.com/spf13/cobra"

	"brethren/internal/api"
	"brethren/internal/front/settings"
	"brethren/internal/textfile"
)

// readSecret returns the cluster's secret, or "" if none is set.
func readSecret(command *cobra.Command) (string, error) { return readConfidential(command, "secret") }

// secretIsGiven reports a secret that does not come from the config file.
func secretIsGiven(command *cobra.Command) bool {
	return settings.OnCommandLine(command.Flags(), "secret-file") ||
		os.Getenv(settings.Variable("secret"))+os.Getenv(settings.Variable("secret-file")) != ""
}

// readConfidential returns a setting that is given either directly or, with --NAME-file, in a file. The
// usual order of sources applies (flag, environment, config file), and within one source the file wins.
func readConfidential(command *cobra.Command, name string) (string, error) {
	value, path := command.Flag(name).Value.String(), command.Flag(name+"-file").Value.String()
	pathOverridesConfig := settings.OnCommandLine(command.Flags(), name+"-file") || os.Getenv(settings.Variable(name+"-file")) != ""
	if path == "" || !pathOverridesConfig && os.Getenv(settings.Variable(name)) != "" {
		return strings.TrimSpace(value), nil
	}
	text, err := textfile.ReadFile(path)
	if err != nil {
		return "", api.Invalidf("reading the %s: %w", name, err)
	}
	value = strings.TrimSpace(text)
	if value == "" {
		return "", api.Invalidf("the %s file %s is empty", name, path)
	}
	return value, nil
}
