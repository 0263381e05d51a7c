// Package uci speaks the Universal Chess Interface. It searches on a private
// cluster, or with Connect on a running one, and falls back on the private one
// for as long as that is lost. It may import api, httpapi, local, machine,
// savefile, variants and wdl.
package uci
