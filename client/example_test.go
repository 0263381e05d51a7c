package client_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"time"

	"brethren/client"
)

// Analyse a FEN on a cluster inside this program.
func Example() {
	cluster, err := client.Start(client.Options{Workers: 2, Threads: 1, Hash: 16 << 20})
	if err != nil {
		log.Fatal(err)
	}
	defer cluster.Close()

	result, err := cluster.Analyse(context.Background(), client.Request{
		Position: client.Position{FEN: "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1"},
		Limits:   client.Limits{Mate: 2},
	}, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Lines[0].SAN[0], result.Lines[0].Score)
	// Output: Ra6 #2
}

// Watch each depth as it ends, and stop the search through its context.
func ExampleCluster_Analyse() {
	cluster, err := client.Start(client.Options{Threads: 1, Hash: 16 << 20})
	if err != nil {
		log.Fatal(err)
	}
	defer cluster.Close()

	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	request := client.Request{
		Position: client.Position{Moves: []string{"e4", "c5"}},
		Limits:   client.Limits{Infinite: true},
		MultiPV:  2,
	}
	result, err := cluster.Analyse(ctx, request, func(report client.Report) {
		if report.Type == client.Iteration && report.Depth == 6 {
			fmt.Println("depth", report.Depth, "has", len(report.Lines), "lines")
			stop()
		}
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("stopped with a move:", result.BestMove != nil)
	// Output:
	// depth 6 has 2 lines
	// stopped with a move: true
}

// Analyse for a minute on a cluster that is already running.
func ExampleConnect() {
	cluster, err := client.Connect("chess-box", client.ConnectOptions{Secret: os.Getenv("BRETHREN_SECRET"), Reconnect: time.Minute})
	if err != nil {
		log.Fatal(err)
	}
	defer cluster.Close()

	result, err := cluster.Analyse(context.Background(), client.Request{Limits: client.Limits{TimeMS: 60_000}}, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(*result.BestMove, "at depth", result.Depth)
}
