package api

import (
	"context"
	"io"
	"time"
)

// Version is the version of the routes and objects. Additions do not change it.
const Version = 1

// Cluster is a coordinator and its workers, here or across the network.
type Cluster interface {
	// Start begins a search. The stream ends with the context.
	Start(ctx context.Context, request Request) (Stream, error)
	// Attach follows a search, running or kept, from its first iteration.
	Attach(ctx context.Context, id string) (Stream, error)
	// Stop ends a search, whose streams then get its result.
	Stop(ctx context.Context, id string) error
	// Resume goes on with a stopped search, detached and under the same ID. New limits
	// replace its own, and their time and nodes count from now.
	Resume(ctx context.Context, id string, limits Limits) error
	// Delete forgets a search that has ended, with its files. Its kept result stays.
	Delete(ctx context.Context, id string) error
	// PonderHit puts a pondering search on the clock.
	PonderHit(ctx context.Context, id string) error
	// Latest returns a search's newest report.
	Latest(ctx context.Context, id string) (Report, error)
	// Searches lists the searches, running and kept, oldest first.
	Searches(ctx context.Context) ([]Summary, error)
	// Output copies what the analysis of a file has written so far.
	Output(ctx context.Context, id string, to io.Writer) error
	// Status describes the workers and the running searches.
	Status(ctx context.Context) (Status, error)
	// Announce tells the cluster of work that the client holds back, for its metrics.
	Announce(ctx context.Context, demand Demand) error
	// Dump calls batch with all the shared table's entries, a batch at a time.
	Dump(ctx context.Context, batch func(packed []byte) error) error
	// Load puts a batch from Dump into the shared table.
	Load(ctx context.Context, packed []byte) error

	Results
}

// Stream is a search's reports, in order.
type Stream interface {
	// ID names the search.
	ID() string
	// Next waits for a report. After the result it returns io.EOF.
	Next() (Report, error)
	// Close ends the stream. The search stops too, unless it is detached or has
	// another client.
	Close()
}

// stopTimeout is how long a stopped search has to give its result.
const stopTimeout = 3 * time.Second

// Run searches to the end and returns the result. If observe is not nil, it
// sees every report, the result included. When the context ends, the search
// stops, and Run still returns the best result so far.
func Run(ctx context.Context, cluster Cluster, request Request, observe func(Report)) (Report, error) {
	if observe == nil {
		observe = func(Report) {}
	}
	streamCtx, abandon := context.WithCancel(context.WithoutCancel(ctx))
	defer abandon()
	release := context.AfterFunc(ctx, abandon)
	stream, err := cluster.Start(streamCtx, request)
	release()
	if err != nil {
		return Report{}, err
	}
	defer stream.Close()
	defer context.AfterFunc(ctx, func() {
		time.AfterFunc(stopTimeout, abandon)
		if cluster.Stop(streamCtx, stream.ID()) != nil {
			abandon()
		}
	})()
	var best Report
	result, err := Follow(stream, func(report Report) {
		if report.Searched() {
			best = report
		}
		observe(report)
	})
	if err != nil && ctx.Err() != nil && best.Searched() {
		result, err = best, nil
		result.Type = Result
		observe(result)
	}
	return result, err
}

// Await returns a search's result. Unlike Run, it abandons the search when the context ends.
func Await(ctx context.Context, cluster Cluster, request Request) (Report, error) {
	stream, err := cluster.Start(ctx, request)
	if err != nil {
		return Report{}, err
	}
	defer stream.Close()
	return Follow(stream, nil)
}

// Follow reads a stream up to its result, and calls observe with each report.
func Follow(stream Stream, observe func(Report)) (Report, error) {
	for {
		report, err := stream.Next()
		if err != nil {
			return Report{}, err
		}
		if report.Error != "" {
			return Report{}, Errorf(Failed, "%s", report.Error)
		}
		if observe != nil {
			observe(report)
		}
		if report.Type == Result {
			return report, nil
		}
	}
}
