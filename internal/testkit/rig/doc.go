// Package rig runs a cluster as real processes and injects faults, for the fault tests and the soak. As
// root on Linux, each process gets its own host: an anonymous, isolated network namespace that disappears
// when the rig's process exits. Otherwise the processes share loopback.
package rig
