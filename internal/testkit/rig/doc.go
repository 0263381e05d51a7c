// Package rig runs a cluster as real processes and does harm to it, for the
// fault tests and the soak. As root on Linux each process gets a host of its
// own: a network namespace that has no name and no way out, and ends with the
// rig's process. Otherwise they share loopback. It may import api and uciclient.
package rig
