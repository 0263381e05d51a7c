// Package uci speaks the Universal Chess Interface. It searches on a private
// cluster, or with Connect on a shared one, and falls back on the private one
// while the shared one is down.
package uci
