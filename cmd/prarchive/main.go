// Command prarchive archives the whole timeline of GitHub pull requests into one SQLite file.
//
// Each command has a file of its own, which declares its flags, checks them, and calls package scrape or store. The
// exit codes are in exit.go.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// stopWait is how long a clean stop may take. Docker and GitHub Actions kill a process ten seconds
// after they signal it.
const stopWait = 8 * time.Second

func main() {
	ctx := untilSignal()
	context.AfterFunc(ctx, func() {
		// A clean stop can be stuck, as on a full pipe. The archive survives an abrupt end too.
		select {
		case <-untilSignal().Done():
		case <-time.After(stopWait):
		}
		os.Exit(exitInterrupted)
	})
	os.Exit(run(ctx, os.Args[1:]))
}

func untilSignal() context.Context {
	// It lasts as long as the process.
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	return ctx
}

func run(ctx context.Context, arguments []string) int {
	app := newApp()
	root := app.rootCommand()
	root.SetArgs(arguments)
	command, err := root.ExecuteContextC(ctx)
	if err != nil && !app.running {
		err = usageError{err}
	}
	return app.exit(ctx, command, err)
}
