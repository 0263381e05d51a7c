//go:build unix

package uciclient

import (
	"os"
	"os/exec"
	"syscall"
)

// ownProcessGroup gives the engine a process group of its own, so that Ctrl-C reaches
// only its driver and is not taken for a crash.
func ownProcessGroup(process *exec.Cmd) { process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

// terminate kills the group, which includes the engine behind a wrapper script.
func terminate(process *os.Process) {
	_ = syscall.Kill(-process.Pid, syscall.SIGKILL) // it may be dead already
}
