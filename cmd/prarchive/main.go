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
)

func main() {
	ctx, cancel := context.WithCancel(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		<-signals
		cancel()
		// A second signal does not wait for the clean stop. The archive survives that too.
		<-signals
		os.Exit(exitInterrupted)
	}()
	os.Exit(run(ctx, os.Args[1:]))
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
