package uci

import (
	"bufio"
	"context"
	"io"
	"log/slog"
	"slices"
	"strings"

	"brethren/client"
	"brethren/internal/analysis/savefile"
	"brethren/internal/api"
)

// maxLineBytes holds a game of api.MaxMoves in any variant.
const maxLineBytes = 2 << 20

// Config gives the options their defaults.
type Config struct {
	Version string
	Private client.Options
	// Address is the default of the option Connect.
	Address string
	Connect client.ConnectOptions
}

// session is the engine's state. One goroutine owns it.
type session struct {
	out     *printer
	config  Config
	options options
	private privateCluster
	shared  *sharedCluster // nil unless Connect is set

	position api.Position
	rejected bool               // the last position was bad
	loaded   *savefile.Analysis // waiting for a search of its position

	running *goSearch // the search or perft that is running
	last    *goSearch // the latest search, which save writes
	queue   []command // commands that wait for it to end
	quit    bool
}

// Serve answers commands until quit or the context's end. At the end of the
// input it first finishes a search that has a limit.
func Serve(ctx context.Context, in io.Reader, out io.Writer, config Config) {
	s := newSession(out, config)
	defer s.close()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	commands := make(chan command)
	go readCommands(ctx, in, commands, &s.out.log) // it may outlive Serve, blocked in a read until the input closes

	for interrupted := ctx.Done(); !s.quit; {
		var finished <-chan struct{}
		if s.running != nil {
			finished = s.running.finished
		}
		select {
		case command := <-commands:
			s.accept(command)
		case <-interrupted:
			interrupted, s.queue = nil, nil
			s.accept(command{name: "quit"})
		case <-finished:
			waiting := s.queue
			s.running, s.queue = nil, nil
			for _, command := range waiting {
				s.accept(command)
			}
		}
	}
}

func newSession(out io.Writer, config Config) *session {
	s := &session{out: &printer{to: out}, config: config}
	// A GUI shows no standard error, so warnings go to it as well.
	config.Private.Logger = slog.New(slog.NewMultiHandler(config.Private.Logger.Handler(), s.out.warnings()))
	s.private = privateCluster{out: s.out, options: config.Private}
	s.options = defaultOptions()
	s.options.engine = config.Private.Engine
	s.usePrivateEngine()
	return s
}

func (s *session) close() {
	s.shared.close()
	s.private.close()
	_ = s.out.log.open("") // which cannot fail
}

// readCommands sends each line's command, then endOfInput.
func readCommands(ctx context.Context, in io.Reader, commands chan<- command, log *debugLog) {
	reader := bufio.NewReader(in)
	for next := (command{}); next.name != endOfInput; {
		switch line, err := readLine(reader); {
		case err != nil:
			next = command{name: endOfInput}
		case len(line) > maxLineBytes:
			next = command{name: tooLong}
		default:
			log.write(fromGUI, string(line))
			next = parseCommand(string(line))
		}
		select {
		case commands <- next:
		case <-ctx.Done():
			return
		}
	}
}

// readLine keeps only the start of a line that is too long.
func readLine(reader *bufio.Reader) (line []byte, err error) {
	for more := true; more; {
		var part []byte
		part, more, err = reader.ReadLine()
		if len(line) <= maxLineBytes {
			line = append(line, part...)
		}
	}
	if len(line) > 0 {
		return line, nil
	}
	return nil, err
}

// accept runs a command, or queues it behind the running search. Commands keep
// their order, except those that UCI answers during a search.
func (s *session) accept(c command) {
	g := s.running
	if g == nil {
		if !s.quit {
			s.execute(c)
		}
		return
	}
	goIsQueued := slices.ContainsFunc(s.queue, func(c command) bool { return c.name == "go" })
	switch c.name {
	case "isready":
		if !g.stopped() {
			s.out.line("readyok")
			return
		}
	case "d", "position", "save", "uci", "debug", "":
		if len(s.queue) == 0 {
			s.execute(c)
			return
		}
	case "setoption":
		if name, _ := parseOption(c.rest); strings.EqualFold(name, saveButton) && len(s.queue) == 0 {
			s.execute(c)
			return
		}
	case "ponderhit":
		if !goIsQueued {
			g.ponderHit()
			return
		}
	case "stop", "quit":
		g.stop()
	case "go", endOfInput:
		if g.needsStop() {
			g.stop()
		}
	}
	s.queue = append(s.queue, c)
}

func (s *session) execute(c command) {
	var err error
	switch c.name {
	case "uci":
		s.greet()
	case "isready":
		s.warmUp()
		s.out.line("readyok")
	case "setoption":
		err = s.setOption(parseOption(c.rest))
	case "ucinewgame":
		err = s.newGame()
	case "position":
		err = s.setPosition(c.rest)
	case "go":
		s.startGo(c.rest)
	case "d":
		err = s.draw()
	case "save":
		err = s.save(c.rest)
	case "load":
		err = s.load(c.rest)
	case "quit", endOfInput:
		s.quit = true
	case tooLong:
		s.rejected = true // only a position gets that long
		err = api.Invalidf("a line is longer than %d MiB", maxLineBytes>>20)
	case unknown:
		err = api.Invalidf("unknown command %.80q", c.rest)
	}
	if err != nil {
		s.out.error(err)
	}
}

func (s *session) greet() {
	lines := []string{"id name Brethren " + s.config.Version, "id author the Brethren project"}
	for _, option := range s.optionTable() {
		lines = append(lines, "option name "+option.name+" type "+option.declaration)
	}
	s.out.line("%s\nuciok", strings.Join(lines, "\n"))
}

// warmUp starts the private cluster even with Connect, so that a game can
// fall back on it without losing time.
func (s *session) warmUp() {
	shared := s.connection()
	if _, err := s.private.cluster(); err != nil {
		s.out.error(err)
	}
	shared.awaitFirstProbe()
}

// connection returns the shared cluster that Connect asks for, or nil.
func (s *session) connection() *sharedCluster {
	if s.shared == nil && s.config.Address != "" {
		if err := s.connect(s.config.Address); err != nil {
			s.config.Address = ""
			s.out.error(err)
		}
	}
	return s.shared
}

func (s *session) connect(address string) error {
	var shared *sharedCluster
	if address != "" {
		cluster, err := client.Connect(address, s.config.Connect)
		if err != nil {
			return err
		}
		shared = newSharedCluster(cluster, s.out)
	}
	s.shared.close()
	s.shared, s.config.Address = shared, address
	s.usePrivateEngine()
	return nil
}

// newGame clears the tables, unless they hold an analysis that was just loaded:
// a GUI sends ucinewgame without the user asking.
func (s *session) newGame() error {
	if s.loaded != nil {
		return nil
	}
	return s.clear("ucinewgame")
}

func (s *session) clear(cause string) error {
	s.noteLocalOnly(cause)
	return s.private.clear()
}

func (s *session) noteLocalOnly(what string) {
	if address := s.config.Address; address != "" {
		s.out.info("%s leaves the shared cluster at %s as it is: it applies only to searches on this machine", what, address)
	}
}
