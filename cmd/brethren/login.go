package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"brethren/internal/api"
	"brethren/internal/cluster/login"
	"brethren/internal/front/httpapi"
	"brethren/internal/front/settings"
	"brethren/internal/textfile"
)

const loginTimeout = 10 * time.Second

func init() { register("", newLoginCommand) }

func newLoginCommand() *cobra.Command {
	var forget bool
	var caFile string
	command := &cobra.Command{
		Use:   "login HOST[:PORT]",
		Short: "Save a cluster's address and secret, so that a GUI needs only the program",
		Long: `Check a coordinator's address and secret, and save them in the user's config file.
From then on uci, analyse, status and searches use that cluster.

The secret comes from BRETHREN_SECRET or --secret-file, else from standard input.`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			path, _ := settings.Path(command)
			switch {
			case path == "":
				return api.Invalidf("this user has no config folder: give --config")
			case forget == (len(args) == 1):
				return api.Invalidf("login takes a coordinator's HOST[:PORT], or --forget")
			case forget:
				return login.Login{}.Save(path)
			}
			return logIn(command, login.Login{Connect: args[0], CAFile: caFile}, path)
		},
	}
	command.Flags().BoolVar(&forget, "forget", false, "remove the login, and search on this machine again")
	command.Flags().StringVar(&caFile, "tls-ca", "", "for https://, trust the authority in this PEM `file`")
	settings.FlagOnly(command.Flags(), "forget", "tls-ca")
	settings.MayCreateConfig(command)
	return command
}

func logIn(command *cobra.Command, l login.Login, path string) (err error) {
	if l.CAFile != "" {
		l.CAFile, err = filepath.Abs(l.CAFile)
		if err != nil { // a GUI starts in another folder
			return err
		}
	}
	// The secret in the config file may be another cluster's: don't send it here.
	if secretIsGiven(command) {
		l.Secret, err = readSecret(command)
		if err != nil {
			return err
		}
	}
	status, err := tryLogin(command.Context(), l)
	if api.KindOf(err) == api.Denied && l.Secret == "" {
		l.Secret = askSecret(command)
		if l.Secret != "" {
			status, err = tryLogin(command.Context(), l)
		}
	}
	if err == nil {
		err = l.Save(path)
	}
	if err != nil {
		return err
	}
	fmt.Fprintf(command.OutOrStdout(), "Logged in to %s (workers: %d), and kept that in %s.\n"+
		"Add brethren to a GUI as a UCI engine, with no options. 'brethren login --forget' undoes this.\n", l.Connect, len(status.Workers), path)
	return nil
}

func tryLogin(ctx context.Context, l login.Login) (api.Status, error) {
	client, err := httpapi.NewClient(httpapi.ClientConfig{Address: l.Connect, Secret: l.Secret, CAFile: l.CAFile})
	if err != nil {
		return api.Status{}, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, loginTimeout, errors.New("no answer"))
	defer cancel()
	return client.Status(ctx)
}

// askSecret reads the secret from standard input. It returns "" at the end of the input, or on Ctrl-C.
func askSecret(command *cobra.Command) string {
	read := func() string {
		line, _ := bufio.NewReader(textfile.NewReader(command.InOrStdin())).ReadString('\n')
		return line
	}
	if in, ok := command.InOrStdin().(*os.File); ok && term.IsTerminal(int(in.Fd())) {
		if state, err := term.GetState(int(in.Fd())); err == nil {
			defer func() { _ = term.Restore(int(in.Fd()), state) }() // Ctrl-C would leave it without echo
		}
		fmt.Fprint(command.ErrOrStderr(), "The cluster's secret: ")
		defer fmt.Fprintln(command.ErrOrStderr())
		read = func() string {
			typed, _ := term.ReadPassword(int(in.Fd()))
			return string(typed)
		}
	}
	answer := make(chan string, 1)
	go func() { answer <- read() }() // a read cannot be cancelled; it ends with the process
	select {
	case text := <-answer:
		return strings.TrimSpace(text)
	case <-command.Context().Done():
		return ""
	}
}
