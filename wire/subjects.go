package wire

import "encoding/hex"

// Version changes whenever a message changes its meaning. Beacon's and Report's
// subjects, and their fields that Greeting names, never change, so that any two
// versions can tell that they differ.
const Version = 2

const (
	// BeaconSubject carries the coordinator's Beacon to every worker.
	BeaconSubject = "brethren.beacon"
	// ReportSubject carries each worker's Report to the coordinator.
	ReportSubject = "brethren.report"
	// PushSubject carries a Share to every worker.
	PushSubject = prefix + "push"

	prefix = "brethren.v2."
)

// PlanSubject carries a worker's Plan.
func PlanSubject(worker string) string { return personal("plan.", worker) }

// ShardSubject carries a Share to one worker.
func ShardSubject(worker string) string { return personal("shard.", worker) }

// ControlSubject takes a worker's Control requests.
func ControlSubject(worker string) string { return personal("control.", worker) }

// RankSubject carries a RankRequest to a worker.
func RankSubject(worker string) string { return personal("rank.", worker) }

// personal encodes the name, which may hold dots or wildcards.
func personal(kind, worker string) string { return prefix + kind + hex.EncodeToString([]byte(worker)) }
