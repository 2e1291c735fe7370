//go:build !unix

package git

import "os/exec"

// stopWithChildren can do nothing here. Git's helpers end when their pipes close.
func stopWithChildren(*exec.Cmd) {}
