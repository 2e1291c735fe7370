package main

import (
	"io"
	"strings"
	"testing"
	"time"
)

func TestATaskThatIsTakenUpAgainKeepsItsTrueRate(t *testing.T) {
	m := progressMeter{console: console{messages: io.Discard}, unit: "file"}
	m.show("reading", 2000, 2400)
	m.started = m.started.Add(-100 * time.Second)
	if got := m.sentence(2200, 2400); !strings.Contains(got, "2.0 a second, about 1m40s left") {
		t.Errorf("got %q", got)
	}
}
