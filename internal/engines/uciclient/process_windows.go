package uciclient

import (
	"os"
	"os/exec"
	"syscall"
)

// ownProcessGroup gives the engine its own process group, so that Ctrl-C reaches only this program and is
// not taken for a crash of the engine.
func ownProcessGroup(process *exec.Cmd) {
	process.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

func terminate(process *os.Process) {
	_ = process.Kill() // it may be dead already
}
