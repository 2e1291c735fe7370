//go:build unix

package git

import (
	"os/exec"
	"syscall"
)

// stopWithChildren gives git a process group, so that stopping it also stops the helper that talks to the network.
func stopWithChildren(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
}
