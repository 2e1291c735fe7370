package model

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Period is a stretch of time with both its ends. An end that is "" is open.
type Period struct{ Since, Until Time }

// From gives the first moment, also if that end is open.
func (p Period) From() Time { return cmp.Or(p.Since, "0000") }

// To gives the last moment, also if that end is open.
func (p Period) To() Time { return cmp.Or(p.Until, EndOfTime) }

// Overlap gives what two periods have in common.
func (p Period) Overlap(other Period) Period {
	both := Period{max(p.Since, other.Since), min(p.To(), other.To())}
	if both.Until == EndOfTime {
		both.Until = ""
	}
	return both
}

// Moment is the one second for which a text that ParseMoment has read stands: the end of a day or of anything longer,
// but a time as it is written. Browsers leave out seconds that are :00.
func (p Period) Moment() Time {
	if p.Until < p.Since.Add(time.Minute) {
		return p.Since
	}
	return p.Until
}

// Check refuses a period in which nothing can happen.
func (p Period) Check() error {
	if p.From() > p.To() {
		return fmt.Errorf("the period starts on %s, which is after its end on %s. Change one of them", p.Since, p.Until)
	}
	return nil
}

var (
	monthsAgo = regexp.MustCompile(`^(\d{1,4})(m|mo|y)$`)
	daysLong  = regexp.MustCompile(`^(\d{1,5})([dw])$`)
)

// ParseMoment reads a date, a time, or how long before now. A day, a month or a year gives its first and last second.
func ParseMoment(text string, now time.Time) (Period, error) {
	instant := func(at time.Time) (Period, error) { return Period{TimeOf(at), TimeOf(at)}, nil }
	if match := monthsAgo.FindStringSubmatch(strings.ToLower(text)); match != nil {
		months, _ := strconv.Atoi(match[1]) // The pattern allows at most four digits.
		switch match[2] {
		case "m":
			return Period{}, fmt.Errorf("that could be months or minutes. Write %[1]dmo or %[1]dmin", months)
		case "y":
			months *= 12
		}
		return instant(now.AddDate(0, -months, 0))
	}
	if ago, err := ParseDuration(text); err == nil && text != "0" {
		return instant(now.Add(-ago))
	}
	if first, last, ok := ParsePeriod(text); ok {
		return Period{first, last}, nil
	}
	return Period{}, errors.New(
		"write a date (2026-02-27), a time in UTC (2026-02-27T18:04:05Z) or how long ago (12h, 30d, 6mo, 1y)")
}

// ParseDuration is time.ParseDuration with days, weeks and "min".
func ParseDuration(text string) (time.Duration, error) {
	if match := daysLong.FindStringSubmatch(text); match != nil {
		days, _ := strconv.Atoi(match[1]) // The pattern allows at most five digits.
		if match[2] == "w" {
			days *= 7
		}
		text = fmt.Sprintf("%dh", days*24)
	}
	d, err := time.ParseDuration(strings.Replace(text, "min", "m", 1))
	if err != nil || d < 0 {
		return 0, errors.New("write a length of time such as 90s, 50m, 36h or 30d")
	}
	return d, nil
}
