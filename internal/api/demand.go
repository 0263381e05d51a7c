package api

import "time"

// DemandLifetime is how long an announced Demand counts, unless its client repeats it.
const DemandLifetime = 6 * time.Second

// Demand is work that a client has, and has not submitted. An autoscaler could not see it otherwise.
type Demand struct {
	ID string `json:"id"` // names the client's task; a later Demand replaces an earlier one
	// Searches is how many searches the client would submit if the cluster had workers.
	Searches int `json:"searches,omitempty"`
	// Positions is how many positions of a file or a tree are still to be searched.
	Positions int `json:"positions,omitempty"`
}

// Workload is the work that a cluster has been asked for, including the announced demands.
type Workload struct {
	// Single counts the submitted searches of one position: games and analysis, not a file's positions.
	Single int
	// Searches and Positions are the sums of the demands.
	Searches, Positions int
}
