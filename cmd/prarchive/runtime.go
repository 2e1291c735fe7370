package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// oneProcessor suits work that does one thing at a time, for which a second processor would only spin.
func oneProcessor() { runtime.GOMAXPROCS(1) }

// How far the heap may grow between two collections, in percent.
const (
	buffering = 40  // for work that holds a few large buffers, which cost the collector nothing
	streaming = 150 // for work that passes much through and holds little
	brief     = 600 // for work that is mostly over before the first
)

// collectAt leaves a user's own GOGC alone.
func collectAt(percent int) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(percent)
	}
}
