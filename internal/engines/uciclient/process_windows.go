package uciclient

import (
	"os"
	"os/exec"
	"syscall"
)

// shield gives the engine a process group of its own, so that Ctrl-C reaches
// only its driver and is not taken for a crash.
func shield(process *exec.Cmd) {
	process.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

func terminate(process *os.Process) {
	_ = process.Kill() // it may be dead already
}
