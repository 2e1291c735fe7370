package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// oneProcessor suits work that does one thing at a time, for which a second processor would only spin.
func oneProcessor() { runtime.GOMAXPROCS(1) }

// collectLess suits work that streams much and holds little.
func collectLess() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(150)
	}
}
