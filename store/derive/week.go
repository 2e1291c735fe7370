package derive

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // A container or Windows may have no list of time zones.

	"github.com/prarchive/prarchive/store/model"
)

// Week counts working hours.
type Week struct {
	zone     *time.Location
	days     [7]bool
	from, to int // minutes from midnight
	holidays map[[3]int]bool
}

var zones sync.Map // Loading one takes longer than deriving a pull request.

// NewWeek fills in what is not given: Monday to Friday, from 9 to 17, in UTC.
func NewWeek(given *model.WorkingHours) (w Week, err error) {
	h := *cmp.Or(given, &model.WorkingHours{})
	if w.zone, err = loadZone(h.Zone); err != nil {
		return w, err
	}
	if len(h.Days) == 0 {
		h.Days = []string{"mon", "tue", "wed", "thu", "fri"}
	}
	for _, name := range h.Days {
		day := slices.IndexFunc(weekdays, func(whole string) bool {
			return len(name) >= 3 && strings.HasPrefix(whole, strings.ToLower(name))
		})
		if day < 0 {
			return w, fmt.Errorf("%q is no day; write mon, tue and so on", name)
		}
		w.days[day] = true
	}
	w.from, w.to = minutes(cmp.Or(h.From, "09:00")), minutes(cmp.Or(h.To, "17:00"))
	if w.from < 0 || w.to <= w.from {
		return w, fmt.Errorf(`working hours from %q to %q are no part of a day; write times such as "09:00" `+
			`and "17:30"`, h.From, h.To)
	}
	w.holidays = map[[3]int]bool{}
	for _, text := range h.Holidays {
		day, err := time.Parse(time.DateOnly, text)
		if err != nil {
			return w, fmt.Errorf(`the holiday %q is no date such as "2026-12-25"`, text)
		}
		w.holidays[dateOf(day)] = true
	}
	return w, nil
}

var weekdays = strings.Fields("sunday monday tuesday wednesday thursday friday saturday")

func loadZone(name string) (*time.Location, error) {
	if zone, ok := zones.Load(name); ok {
		return zone.(*time.Location), nil
	}
	zone, err := time.LoadLocation(name)
	if err != nil || zone == time.Local { // The answers must not depend on the machine.
		return nil, fmt.Errorf("%q is no time zone; write one such as Europe/Berlin", name)
	}
	zones.Store(name, zone)
	return zone, nil
}

// minutes gives -1 for a text that is no time of day.
func minutes(text string) int {
	t, err := time.Parse("15:04", text)
	switch {
	case text == "24:00":
		return 24 * 60
	case err == nil:
		return t.Hour()*60 + t.Minute()
	}
	return -1
}

func dateOf(t time.Time) [3]int { return [3]int{t.Year(), int(t.Month()), t.Day()} }

// longest is past any true wait. Only a forged time is further away, and counting its days would take long.
const longest = 50 * 365 * 24 * time.Hour

// Seconds counts the working time between two times. It gives nil if either is not known.
func (w Week) Seconds(from, to model.Time) *int {
	start, end := from.Std().In(w.zone), to.Std()
	if from == "" || to == "" || end.Sub(start) > longest {
		return nil
	}
	var total int64
	for offset := range int(end.Sub(start).Hours()/24) + 2 {
		at := func(minute int) time.Time {
			return time.Date(start.Year(), start.Month(), start.Day()+offset, 0, minute, 0, 0, w.zone)
		}
		if opens := at(w.from); w.days[opens.Weekday()] && !w.holidays[dateOf(opens)] {
			total += max(min(at(w.to).Unix(), end.Unix())-max(opens.Unix(), start.Unix()), 0)
		}
	}
	return new(int(total))
}
