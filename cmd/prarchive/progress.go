package main

import (
	"fmt"
	"time"

	"github.com/schollz/progressbar/v3"
)

// plainEvery is how often progress is written where a line cannot be redrawn, such as in a log.
const plainEvery = 10 * time.Second

// progressMeter shows the progress of one task after another: a bar on a terminal, and plain lines elsewhere.
type progressMeter struct {
	console
	unit           string
	unannounced    bool // a log is not told when a task begins
	task           string
	bar            *progressbar.ProgressBar
	started, wrote time.Time
	doneBefore     int // a task can be taken up again after another
}

// show reports progress. A total of 0 is not known.
func (m *progressMeter) show(task string, done, total int) {
	if task != m.task {
		m.finish()
		m.task, m.started, m.wrote, m.doneBefore = task, time.Now(), time.Now(), done
		if !m.live && !m.unannounced && total >= 100 {
			m.say("%s: %s", task, counted(total, m.unit))
		}
	}
	if m.live {
		m.draw(done, total)
	} else if time.Since(m.wrote) >= plainEvery {
		m.wrote = time.Now()
		m.say("%s: %s", task, m.sentence(done, total))
	}
}

func (m *progressMeter) sentence(done, total int) string {
	rate := float64(done-m.doneBefore) / time.Since(m.started).Seconds()
	if total <= done || rate <= 0 {
		return fmt.Sprintf("%s, %.1f a second", counted(done, m.unit), rate)
	}
	left := time.Duration(float64(total-done)/rate) * time.Second
	return fmt.Sprintf("%s of %s, %.1f a second, about %s left", thousands(done), counted(total, m.unit), rate, left)
}

func (m *progressMeter) draw(done, total int) {
	if total == 0 {
		total = -1 // The bar then shows a spinner.
	}
	if m.bar == nil {
		m.bar = progressbar.NewOptions(total,
			progressbar.OptionSetWriter(m.messages), progressbar.OptionSetDescription(m.task),
			progressbar.OptionSetWidth(16),
			progressbar.OptionShowCount(), progressbar.OptionShowIts(), progressbar.OptionSetItsString(""),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish(),
			progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionSetRenderBlankState(true))
	}
	if total > 0 && total != m.bar.GetMax() {
		m.bar.ChangeMax(total)
	}
	_ = m.bar.Set(done) // Progress that cannot be shown is no reason to stop.
}

// clear takes the bar off the screen, to make room for a message.
func (m *progressMeter) clear() {
	if m.bar != nil {
		_ = m.bar.Clear()
	}
}

func (m *progressMeter) finish() {
	m.clear()
	m.bar, m.task = nil, ""
}
