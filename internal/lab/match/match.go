package match

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"

	"golang.org/x/sync/errgroup"

	"brethren/internal/chess/pgn"
	"brethren/internal/engines/uciclient"
	"brethren/internal/lab/elo"
)

type match struct {
	config   *Config
	names    [2]string
	openings *openings

	mutex sync.Mutex
	score scoreboard
	file  *os.File // nil without a PGN
	next  int      // the first game that nobody has taken
}

// Run plays the match until its last game, the SPRT's verdict or the context's end. Cancelling loses
// only the games in progress. The standing is valid even with an error.
func Run(ctx context.Context, config Config) (Standing, error) {
	if err := config.check(); err != nil {
		return Standing{}, err
	}
	m := &match{config: &config, openings: newOpenings(&config)}
	seats := make([]enginePair, min(config.Concurrency, config.Games))
	defer func() {
		for i := range seats {
			seats[i].close()
		}
	}()
	if err := seats[0].start(ctx, &config); err != nil {
		return Standing{}, err
	}
	m.names = seats[0].names(&config)
	m.score = scoreboard{Standing{Names: m.names, SPRT: config.SPRT, Verdict: elo.Undecided}, map[int]int{}}
	if config.PGN != "" {
		var err error
		m.file, err = m.openPGN()
		if err != nil {
			return Standing{}, err
		}
		defer m.file.Close()
	}
	group, playing := errgroup.WithContext(ctx)
	for i := range seats {
		group.Go(func() error { return m.playGames(playing, &seats[i]) })
	}
	err := group.Wait()
	if ctx.Err() != nil && errors.Is(err, ctx.Err()) {
		err = nil
	}
	return m.score.Standing, err
}

func (m *match) playGames(ctx context.Context, s *enginePair) error {
	for {
		number, ok := m.take()
		if !ok {
			return nil
		}
		if err := s.start(ctx, m.config); err != nil {
			return err
		}
		white, black := number%2, 1-number%2
		t := &liveGame{
			config:  m.config,
			engines: [2]*uciclient.Process{s[white], s[black]},
			limits:  [2]Limits{m.config.Players[white].Limits, m.config.Players[black].Limits},
		}
		end := t.play(ctx, m.openings.of(number/2))
		if end == nil {
			return nil
		}
		if err := m.finish(number, m.record(number, t, end), end); err != nil {
			return err
		}
		if end.isFault() {
			s.close() // whatever state the engines are in, the next game starts clean
		}
	}
}

// take hands out the next game that has not been played. After a verdict, it
// only completes the last pair.
func (m *match) take() (number int, ok bool) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	for ; m.next < m.config.Games && (m.score.Verdict == elo.Undecided || m.next%2 == 1); m.next++ {
		if _, played := m.score.halfPoints[m.next]; !played {
			m.next++
			return m.next - 1, true
		}
	}
	return 0, false
}

func (m *match) finish(number int, g *pgn.Game, end *ending) error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.score.add(number, end.result, end.how)
	if m.file != nil {
		if _, err := m.file.WriteString(g.String()); err != nil { // one write, so that a game is whole or absent
			return err
		}
	}
	var fault string
	if end.isFault() {
		fault = fmt.Sprintf("round %s, %s against %s: %s", g.Tag("Round"), g.Tag("White"), g.Tag("Black"), end.detail)
	}
	m.config.OnGame(m.score.Standing, fault)
	return nil
}

func (e *ending) isFault() bool { return e.how != Normal && e.how != Adjudicated }

// enginePair holds the two players' engine processes, which play one game at a time.
type enginePair [2]*uciclient.Process

// start starts the engines that are not running.
func (s *enginePair) start(ctx context.Context, config *Config) (err error) {
	for i, player := range config.Players {
		if s[i] != nil {
			continue
		}
		if config.Chess960 {
			player.Engine.Options = append([]uciclient.Option{{Name: "UCI_Chess960", Value: "true"}}, player.Engine.Options...)
		}
		s[i], err = uciclient.Start(ctx, player.Engine)
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *enginePair) names(config *Config) (names [2]string) {
	for i, player := range config.Players {
		names[i] = player.Name
		if names[i] == "" {
			names[i] = s[i].Name()
		}
	}
	if names[0] == names[1] {
		return [2]string{names[0] + " (1)", names[1] + " (2)"}
	}
	return names
}

func (s *enginePair) close() {
	for i, engine := range s {
		if engine != nil {
			engine.Close()
			s[i] = nil
		}
	}
}
