package model_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/store/model"
)

func TestMoments(t *testing.T) {
	now := model.Time("2026-03-15T12:00:00Z").Std()
	for text, want := range map[string]string{
		"2026-02":  "{2026-02-01T00:00:00Z 2026-02-28T23:59:59Z}",
		"2w":       "{2026-03-01T12:00:00Z 2026-03-01T12:00:00Z}",
		"1y":       "{2025-03-15T12:00:00Z 2025-03-15T12:00:00Z}",
		"90min":    "{2026-03-15T10:30:00Z 2026-03-15T10:30:00Z}",
		"6m":       "months or minutes",
		"0":        "write a date",
		"-1h":      "write a date",
		"2026-2-1": "write a date",
	} {
		if got := fmt.Sprint(model.ParseMoment(text, now)); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}
