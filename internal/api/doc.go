// Package api holds what clients and a cluster say to each other: the JSON
// objects, their limits and errors, and the Cluster interface that both the
// service in this process and the HTTP client implement.
package api
