package simulate

import "time"

// The simulated machines. docs/scaling.md says how these were measured.
const (
	// NodeTime is what a thread takes for a node: a million a second.
	NodeTime = time.Microsecond

	byteTime    = 8 * time.Nanosecond // a gigabit link
	packetBytes = 66                  // of Ethernet, IP and TCP headers
	packetLoad  = 1448

	// Processor time for each message that is sent or received, and for each KB of it.
	workerMessage      = 79 * time.Microsecond
	workerKilobyte     = 7 * time.Microsecond
	coordinatorMessage = 65 * time.Microsecond
	brokerDelivery     = 16 * time.Microsecond
	// brokerCores serve the connections, which the broker handles side by side. The
	// coordinator schedules on one more, in the same machine.
	brokerCores = 4
)

func wireTime(bytes int) time.Duration {
	return time.Duration(bytes+packetBytes*(bytes/packetLoad+1)) * byteTime
}

func workerCost(bytes int) time.Duration {
	return workerMessage + workerKilobyte*time.Duration(bytes)/1024
}
