package main

import (
	"os"
	"strings"

	"github.com/spf13/cobra"

	"brethren/internal/api"
	"brethren/internal/front/display"
	"brethren/internal/front/settings"
	"brethren/internal/game/variants"
)

func init() { register("", newAnalyseCommand) }

type analyseFlags struct {
	cluster        clusterFlags
	search         searchFlags
	files          fileFlags
	saving         saveFlags
	asJSON, detach bool
}

func newAnalyseCommand() *cobra.Command {
	var f analyseFlags
	command := &cobra.Command{
		Use:     "analyse [FEN | FILE]",
		Aliases: []string{"analyze"},
		Short:   "Analyse a position, or a PGN or EPD file",
		Long: `Analyse a position (default: the start), or a PGN or EPD file (- is standard input).
The table gives scores from White's side. Ctrl-C prints the best result so far.`,
		Example: `  brethren analyse --workers 2
  brethren analyse --moves "e4 c5 Nf3" --multipv 3 --time 1m
  brethren analyse games.pgn -o annotated.pgn --connect chess-box`,
		RunE: f.run,
	}
	f.cluster.add(command)
	f.cluster.addEngine(command)
	f.search.add(command)
	f.files.add(command)
	f.saving.add(command)
	flags := command.Flags()
	flags.BoolVar(&f.asJSON, "json", false, "print one JSON object a line")
	flags.BoolVar(&f.detach, "detach", false, "hand the work to the coordinator, print its ID and exit")
	settings.FlagOnly(flags, "detach")
	return command
}

func (f *analyseFlags) run(command *cobra.Command, args []string) error {
	fen, path, err := readSubject(args)
	if err != nil {
		return err
	}
	request, err := f.search.request(command, fen)
	if err != nil {
		return err
	}
	request.Detach, request.Engine = f.detach, f.cluster.engineName()
	if f.detach && f.cluster.connect == "" {
		return api.Invalidf("--detach needs a running cluster: give --connect, or run `brethren login`")
	}
	open := func() (api.Cluster, func(), error) { return f.cluster.open(command) }
	if path != "" {
		if err := refuse(command, "a file", "save", "load", "trace"); err != nil {
			return err
		}
		if f.detach && settings.OnCommandLine(command.Flags(), "syzygy") {
			command.PrintErrln("--syzygy has no effect on a detached file, which is analysed without this machine: give it to a worker")
		}
		return analyseFile(command, path, request, &f.files, f.asJSON, open)
	}
	if err := refuse(command, "one position", "output", "resume", "last", "variations", "encoding", "total-time"); err != nil {
		return err
	}
	if err := f.saving.prepare(command, &request, len(args) > 0, f.files.force); err != nil {
		return err
	}
	_, board, err := variants.Read(request.Position)
	if err != nil {
		return err
	}
	cluster, closeCluster, err := open()
	if err != nil {
		return err
	}
	defer closeCluster()
	if err := f.saving.restore(command, cluster); err != nil {
		return err
	}
	if request.Detach {
		return detach(command, cluster, request)
	}
	if f.saving.save != "" {
		stopOnClosedOutput(command)
	}
	view := newView(command, display.Root{WhiteToMove: board.WhiteToMove(), MoveNumber: board.MoveNumber()})
	return f.saving.search(command, cluster, request, view)
}

// readSubject decides whether the arguments are a file's name or a FEN, which need not be quoted.
func readSubject(args []string) (fen, path string, err error) {
	text := strings.Join(args, " ")
	if _, err := os.Stat(text); err == nil || text == "-" {
		return "", text, nil
	}
	board, _, _ := strings.Cut(strings.TrimSpace(text), " ")
	if text == "" || text == "startpos" || strings.Contains(board, "/") && !strings.ContainsAny(board, `.\:~_`) && board[0] != '/' {
		return text, "", nil
	}
	if len(args) > 1 {
		return "", "", api.Invalidf("%.200q is neither one file nor a FEN", text)
	}
	return "", "", api.Invalidf("%.200q: no such file, and not a FEN", text)
}

// refuse returns an error if any of these flags, which do not suit the subject, is on the command line.
func refuse(command *cobra.Command, subject string, names ...string) error {
	for _, name := range names {
		if settings.OnCommandLine(command.Flags(), name) {
			return api.Invalidf("--%s does not go with %s", name, subject)
		}
	}
	return nil
}

func wantsJSON(command *cobra.Command) bool {
	asJSON, _ := command.Flags().GetBool("json") // false for a command without it
	return asJSON
}

func newView(command *cobra.Command, root display.Root) display.View {
	if wantsJSON(command) {
		return display.NewJSON(guardTerminal(command, command.OutOrStdout()), command.ErrOrStderr())
	}
	return display.NewTable(command.OutOrStdout(), command.ErrOrStderr(), root)
}
