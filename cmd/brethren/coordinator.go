package main

import (
	"github.com/spf13/cobra"

	"brethren/internal/cluster/daemon"
	"brethren/internal/cluster/secret"
	"brethren/internal/front/settings"
)

func init() { register("", newCoordinatorCommand) }

func newCoordinatorCommand() *cobra.Command {
	var config daemon.CoordinatorConfig
	command := &cobra.Command{
		Use:   "coordinator",
		Short: "Run a cluster's coordinator until stopped",
		Long: `Run a cluster's coordinator until stopped. It searches nothing itself: add workers.

It listens on loopback only, unless told otherwise. With --lan it listens on the
network, generates and stores a secret, and prints the commands to run on other machines.`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := completeCoordinator(command, &config); err != nil {
				return err
			}
			return daemon.RunCoordinator(command.Context(), config)
		},
	}
	addCoordinatorFlags(command, &config)
	return command
}

func addCoordinatorFlags(command *cobra.Command, config *daemon.CoordinatorConfig) {
	flags := command.Flags()
	flags.StringVar(&config.HTTP, "http", "", "the `address` for clients, the page, probes and metrics (default 127.0.0.1:7940)")
	flags.StringVar(&config.Gossip, "gossip", "", "the `address` that workers join, TCP and UDP (default 127.0.0.1:7946)")
	flags.StringVar(&config.NATSListen, "nats-listen", "", "the embedded broker's `address` (default 127.0.0.1:4222)")
	flags.StringVar(&config.NATS, "nats", "", "use the external NATS server at this `URL` instead")
	flags.BoolVar(&config.LAN, "lan", false, "listen on the network, behind a secret")
	flags.StringVar(&config.PublicURL, "public-url", "", "the `URL` at which a reverse proxy offers this coordinator, behind a secret")
	flags.StringVar(&config.State, "state", "", "keep searches and the secret in this `folder` (default: in the user's state folder)")
	flags.StringVar(&config.Evaluator, "evaluator", "", "prefer workers with the evaluator of this `name`, as status shows it (default: the one with the most threads)")
	flags.String("api-token-file", "", "clients give the token in this `file` (or BRETHREN_API_TOKEN), and need not know the secret")
	settings.Confidential(flags, new(string), "api-token")
	addDaemonFlags(command, &config.Config)
}

func completeCoordinator(command *cobra.Command, config *daemon.CoordinatorConfig) error {
	if err := completeDaemon(command, &config.Config); err != nil {
		return err
	}
	token, err := readConfidential(command, "api-token")
	if err != nil {
		return err
	}
	// `brethren login` on this machine saves the API token as the config file's secret. It is not the
	// cluster's secret.
	if config.Secret.Reveal() == token && !secretIsGiven(command) {
		config.Secret = secret.Secret{}
	}
	config.APIToken, config.Out = secret.New(token), command.OutOrStdout()
	config.NewAPI = func(running daemon.APIConfig) (*daemon.API, error) { return newAPI(command, running, config.Insecure) }
	return nil
}
