// Package uciclient drives another program over UCI: it starts the process, sets options, runs searches
// and tells a crash from a hang. Moves and positions are text here, so it knows no rules.
package uciclient
