package uci

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"brethren/client"
	"brethren/internal/api"
	"brethren/internal/game/variants"
)

const (
	saveButton = "Save Analysis"
	empty      = "<empty>"
	megabyte   = 1 << 20
)

// options are the settings of the next search.
type options struct {
	multiPV, overheadMS, contempt, probeDepth int

	ponder, chess960, showWDL, analysing, fiftyMoves bool

	variant, definition, swindle, mistakes, analysisFile, engine string
}

func defaultOptions() options {
	return options{multiPV: 1, overheadMS: 20, probeDepth: 1, fiftyMoves: true, swindle: "off", mistakes: "plausible"}
}

// option is a UCI option: its declaration in the answer to uci, and what setoption does.
type option struct {
	name, declaration string
	set               func(value string) error
}

func (s *session) optionTable() []option {
	o, base, given := &s.options, defaultOptions(), s.config.Private
	resize := func(name string, change func(*client.Options, int)) func(int) error {
		return func(n int) error {
			s.noteLocalOnly(name)
			s.private.resize(func(config *client.Options) { change(config, n) })
			return nil
		}
	}
	reload := func(name string, change func(*client.Options, string)) func(string) error {
		return func(path string) error {
			s.noteLocalOnly(name)
			return s.private.reload(func(config *client.Options) { change(config, path) })
		}
	}
	return []option{
		spin("Threads", given.Threads, 1, client.MaxThreads, resize("Threads", func(c *client.Options, n int) { c.Threads = n })),
		spin("Hash", int(max(given.Hash/megabyte, 1)), 1, 1<<25, resize("Hash", func(c *client.Options, n int) { c.Hash = int64(n) * megabyte })),
		button("Clear Hash", func() error { s.loaded = nil; return s.clear("Clear Hash") }),
		spin("MultiPV", base.multiPV, 1, 500, store(&o.multiPV)),
		check("Ponder", base.ponder, &o.ponder),
		spin("Move Overhead", base.overheadMS, 0, 10_000, store(&o.overheadMS)),
		check("UCI_Chess960", base.chess960, &o.chess960),
		check("UCI_ShowWDL", base.showWDL, &o.showWDL),
		check("UCI_AnalyseMode", base.analysing, &o.analysing),
		{"UCI_Variant", comboDeclaration(variants.Names()), s.setVariant},
		text("SyzygyPath", given.SyzygyPath, s.setSyzygyPath),
		check("Syzygy50MoveRule", base.fiftyMoves, &o.fiftyMoves),
		spin("SyzygyProbeDepth", base.probeDepth, 1, 100, store(&o.probeDepth)),
		text("EvalFile", given.EvalFile, reload("EvalFile", func(c *client.Options, path string) { c.EvalFile = path })),
		spin("Contempt", base.contempt, -api.MaxContempt, api.MaxContempt, store(&o.contempt)),
		combo("Swindle", &o.swindle, "off", "safe", "bold", "model"),
		combo("Mistakes", &o.mistakes, "plausible", "any"),
		spin("Workers", given.Workers, 1, client.MaxWorkers, resize("Workers", func(c *client.Options, n int) { c.Workers = n })),
		text("Connect", s.config.Address, s.connect),
		text("Engine", given.Engine, s.setEngine),
		text("Debug Log File", "", s.out.log.open),
		text("Analysis File", "", store(&o.analysisFile)),
		button(saveButton, func() error { return s.save("") }),
		button("Load Analysis", func() error { return s.load("") }),
	}
}

// setOption leaves the old value in force on any error.
func (s *session) setOption(name, value string) error {
	if name == "" {
		return errors.New("setoption takes name <name>, then perhaps value <value>")
	}
	for _, option := range s.optionTable() {
		if strings.EqualFold(option.name, name) {
			if err := option.set(value); err != nil {
				return fmt.Errorf("%s: %w", option.name, err)
			}
			return nil
		}
	}
	return fmt.Errorf("no option is named %.80q", name)
}

// setSyzygyPath gives the tablebases to the private cluster, and has them rank the shared one's roots.
func (s *session) setSyzygyPath(path string) error {
	if err := s.private.reload(func(c *client.Options) { c.SyzygyPath = path }); err != nil {
		return err
	}
	if address := s.config.Address; address != "" {
		s.out.info("SyzygyPath leaves the shared cluster at %s as it is: these tables decide the root's moves and score of this engine's searches", address)
	}
	unchanged := path == "" && s.config.Connect.SyzygyPath == ""
	s.config.Connect.SyzygyPath = path
	if s.shared == nil || unchanged {
		return nil
	}
	return s.connect(s.config.Address)
}

// setEngine takes a program for the private cluster, or with Connect the name of one of the workers' engines.
// A GUI sets its options in any order, so the program is not started until the private cluster is needed.
func (s *session) setEngine(engine string) error {
	s.options.engine = engine
	s.usePrivateEngine()
	return nil
}

// usePrivateEngine leaves the private cluster its own search where it is only the shared one's fallback.
func (s *session) usePrivateEngine() {
	s.private.resize(func(c *client.Options) {
		c.Engine, c.EngineOptions = "", nil
		if s.config.Address == "" && s.options.engine != "" && !strings.EqualFold(s.options.engine, api.OwnEngine) {
			c.Engine, c.EngineOptions = s.options.engine, s.config.Private.EngineOptions
		}
	})
}

// setVariant takes a definition file as well as the names that it offers.
func (s *session) setVariant(nameOrPath string) error {
	name, definition, err := variants.Resolve(nameOrPath)
	if err != nil {
		return err
	}
	if name != cmp.Or(s.options.variant, variants.Chess) || definition != s.options.definition {
		s.options.variant, s.options.definition = name, definition
		s.position, s.rejected = api.Position{}, false
	}
	return nil
}

func store[T any](field *T) func(T) error {
	return func(value T) error { *field = value; return nil }
}

func spin(name string, initial, least, most int, set func(int) error) option {
	return option{name, fmt.Sprintf("spin default %d min %d max %d", initial, least, most), func(value string) error {
		n, err := strconv.Atoi(value)
		if err != nil || n < least || n > most {
			return fmt.Errorf("%.40q is not a number from %d to %d", value, least, most)
		}
		return set(n)
	}}
}

func check(name string, initial bool, field *bool) option {
	return option{name, fmt.Sprint("check default ", initial), func(value string) error {
		on, err := strconv.ParseBool(value)
		if err != nil {
			return fmt.Errorf("%.40q is neither true nor false", value)
		}
		*field = on
		return nil
	}}
}

// combo's first choice is its default.
func combo(name string, field *string, choices ...string) option {
	return option{name, comboDeclaration(choices), func(value string) error {
		value = strings.ToLower(value)
		if !slices.Contains(choices, value) {
			return fmt.Errorf("%.40q is not one of %s", value, strings.Join(choices, ", "))
		}
		*field = value
		return nil
	}}
}

func comboDeclaration(choices []string) string {
	return "combo default " + choices[0] + " var " + strings.Join(choices, " var ")
}

func text(name, initial string, set func(string) error) option {
	return option{name, "string default " + cmp.Or(initial, empty), func(value string) error {
		if value == empty {
			return set("")
		}
		return set(strings.Trim(value, `"`))
	}}
}

func button(name string, press func() error) option {
	return option{name, "button", func(string) error { return press() }}
}
