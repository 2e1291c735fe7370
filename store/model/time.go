package model

import (
	"fmt"
	"strings"
	"time"
)

// Time is a moment as the views spell it, 2026-02-27T18:04:05Z, or "" when it is not known.
// Times in this form sort as text.
type Time string

// EndOfTime is later than any time, and so stands for the present or for what has not happened yet.
const EndOfTime Time = "9999"

const timeLayout = "2006-01-02T15:04:05Z"

// TimeOf spells t in UTC, to the second.
func TimeOf(t time.Time) Time { return Time(t.UTC().Format(timeLayout)) }

// ParseTime reads an RFC 3339 time with any offset, also with a space for its T or no colon in its offset.
// It gives "" for anything else.
func ParseTime(text string) Time {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05Z0700"} {
		if t, err := time.Parse(layout, strings.Replace(text, " ", "T", 1)); err == nil {
			return TimeOf(t)
		}
	}
	return ""
}

// UnmarshalText reads a time from JSON. Git dates arrive with their author's offset.
func (t *Time) UnmarshalText(text []byte) error {
	*t = ParseTime(string(text))
	return nil
}

// Std converts t to the standard library's type. An unknown time becomes the zero time.
func (t Time) Std() time.Time {
	parsed, _ := time.Parse(time.RFC3339, string(t))
	return parsed
}

// Add moves a known time by d.
func (t Time) Add(d time.Duration) Time {
	if t == "" {
		return ""
	}
	return TimeOf(t.Std().Add(d))
}

// Instant converts t. An unknown time becomes 0.
func (t Time) Instant() Instant {
	if t == "" {
		return 0
	}
	return InstantOf(t.Std())
}

// Instant orders reads: milliseconds since 1970, or 0 for never.
// It is finer than Time because two reads can fall within one second.
type Instant int64

// InstantOf converts t.
func InstantOf(t time.Time) Instant { return Instant(t.UnixMilli()) }

// Time converts i, to the second. The Instant 0 becomes "".
func (i Instant) Time() Time {
	if i == 0 {
		return ""
	}
	return TimeOf(time.UnixMilli(int64(i)))
}

// periods lists the ways to write a time, each with the length of the period that it stands for.
var periods = []struct {
	layout              string
	years, months, days int
	rest                time.Duration
}{
	{layout: time.RFC3339, rest: time.Second},
	{layout: "2006-01-02T15:04:05", rest: time.Second},
	{layout: "2006-01-02T15:04Z07:00", rest: time.Minute},
	{layout: "2006-01-02T15:04", rest: time.Minute},
	{layout: "2006-01-02", days: 1},
	{layout: "2006-01", months: 1},
	{layout: "2006", years: 1},
}

// ParsePeriod reads a year, a month, a day or a time as people write them, in UTC unless
// an offset is given. It gives the first and the last second.
func ParsePeriod(text string) (first, last Time, ok bool) {
	text = strings.Replace(strings.ToUpper(strings.TrimSpace(text)), " ", "T", 1)
	for _, p := range periods {
		if t, err := time.Parse(p.layout, text); err == nil {
			return TimeOf(t), TimeOf(t.AddDate(p.years, p.months, p.days).Add(p.rest - time.Second)), true
		}
	}
	return "", "", false
}

// Roughly spells a length of time in its largest fitting unit, such as "40 min" or "3.5 days".
func Roughly(d time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case d < time.Minute:
		return fmt.Sprintf("%d s", max(d, 0)/time.Second)
	case d < 90*time.Minute:
		return fmt.Sprintf("%d min", d/time.Minute)
	case d < 2*day:
		return fmt.Sprintf("%.0f h", d.Hours())
	case d < 10*day:
		return strings.Replace(fmt.Sprintf("%.1f days", d.Hours()/24), ".0", "", 1)
	}
	return fmt.Sprintf("%.0f days", d.Hours()/24)
}

// Day gives the date alone, or "" for no time.
func (t Time) Day() string { return string(t[:min(len(t), len(time.DateOnly))]) }
