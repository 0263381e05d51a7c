// Package deploy holds the files that put a cluster on Docker, systemd, launchd
// or Kubernetes. Its only Go code is their tests, which skip without the tools.
package deploy
