package scrape

import (
	"fmt"
	"math"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/prarchive/prarchive/scrape/transport"
)

// price is what reading one pull request takes.
type price struct{ units, seconds float64 }

// Estimate says what it takes to read so many pull requests.
type Estimate struct {
	Pulls, Units int
	Time         time.Duration // with any waits for the rate limit
}

func (s *Run) estimate(pulls int, p price) Estimate {
	units := int(math.Ceil(float64(pulls) * p.units))
	work := time.Duration(float64(pulls)*p.seconds) * time.Second
	return Estimate{pulls, units, max(work, s.Client.WaitFor(units, s.collector.spendsPoints))}
}

// String words an estimate as in "about 40 rate-limit units and 3 minutes".
func (e Estimate) String() string {
	took := fmt.Sprintf("%.1f hours", e.Time.Hours())
	switch {
	case e.Time < 90*time.Second:
		took = "a minute"
	case e.Time < 2*time.Hour:
		took = fmt.Sprintf("%.0f minutes", e.Time.Minutes())
	}
	return fmt.Sprintf("about %s and %s", english.Plural(e.Units, "rate-limit unit", ""), took)
}

const (
	// longSync is how many pull requests must be left for a forecast to be worth a line.
	longSync      = 500
	forecastEvery = time.Minute
)

// forecast keeps count of what is left in all tasks.
type forecast struct {
	left, read    int
	started, told time.Time
	before        transport.Cost // when the reading started; a listing is paid for only once
}

// expect replaces how many pull requests are thought to be left in a task.
func (s *Run) expect(t *task, pulls int) {
	s.forecast.left, t.left = s.forecast.left-t.left+pulls, pulls
}

// tellForecast goes by the usual prices until this run has read enough to know its own.
func (s *Run) tellForecast() {
	f := &s.forecast
	if f.read == 0 {
		f.started, f.before = time.Now(), s.Client.Cost()
	}
	if f.left < longSync || time.Since(f.told) < forecastEvery {
		return
	}
	p := s.collector.perPull
	cost := s.Client.Cost()
	if f.read >= longSync {
		p = price{
			float64(cost.Units-f.before.Units) / float64(f.read),
			(time.Since(f.started) - cost.Waited + f.before.Waited).Seconds() / float64(f.read),
		}
	}
	f.told = time.Now()
	s.Observer.Note(fmt.Sprintf("%s pull requests are left in all, which need %s", humanize.Comma(int64(f.left)),
		s.estimate(f.left, p)))
}
