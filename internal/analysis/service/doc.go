// Package service implements api.Cluster on a coordinator in this process. It
// keeps the list of searches, streams their reports to clients, stops searches
// whose clients have gone, and brings detached ones back after a restart.
package service
