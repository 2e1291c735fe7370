package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/db"
)

const (
	exitDone        = 0
	exitFailed      = 1
	exitUsage       = 2
	exitUnfinished  = 3
	exitLocked      = 4
	exitInterrupted = 130
	exitBrokenPipe  = 141 // what a shell reports for a program that SIGPIPE has ended
)

// usageError is a mistake in how the command was called.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usagef(format string, values ...any) error { return usageError{fmt.Errorf(format, values...)} }

// exit reports an error, and gives the exit code for it.
func (a *app) exit(ctx context.Context, command *cobra.Command, err error) int {
	if err == nil {
		return exitDone
	}
	if ctx.Err() != nil {
		a.say("prarchive: interrupted")
		return exitInterrupted
	}
	// Whoever was reading our output has seen enough, which is not worth a message.
	fault, ok := errors.AsType[*fs.PathError](err)
	if ok && fault.Path == os.Stdout.Name() && errors.Is(err, syscall.EPIPE) {
		return exitBrokenPipe
	}
	a.say("prarchive: %v", err)
	_, usage := errors.AsType[usageError](err)
	switch {
	case usage:
		a.say("See `%s --help`.", command.CommandPath())
		return exitUsage
	case errors.Is(err, db.ErrLocked):
		return exitLocked
	case errors.Is(err, store.ErrUnfinished), errors.Is(err, db.ErrBeingRead):
		return exitUnfinished
	}
	return exitFailed
}
