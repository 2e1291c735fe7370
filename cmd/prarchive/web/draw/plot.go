package draw

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/prarchive/prarchive/store/model"
)

// Series is values over time.
type Series struct {
	Name   string
	Points []Point
}

// Point is one value of a Series.
type Point struct {
	Label string // a day, a month, a quarter or a year
	Value float64
}

// Scale is how a plot shows its values.
type Scale int

// The scales.
const (
	Counts Scale = iota // lines, from zero
	Events              // stems from zero, for things that are rare
	Hours               // lines on a logarithmic axis, since waits run from minutes to years
)

// Plot is what plot.html draws. Its positions are percentages, so that it fits any width and its text keeps its size.
type Plot struct {
	Title  string
	Lines  []plotLine
	Stems  bool
	Across []tick
	Up     []tick
	// Values has a row for each month or day, with its label and then a cell for each line.
	Values [][]string
}

type plotLine struct {
	Name, Path string
	Dots       []dot
}

type dot struct {
	X, Y float64
	Tip  string
}

type tick struct {
	At    float64
	Label string
	Minor bool // left out where there is little room
}

var quarterStarts = map[string]string{"1": "-01", "2": "-04", "3": "-07", "4": "-10"}

func dayOf(label string) time.Time {
	if year, quarter, ok := strings.Cut(label, "-Q"); ok {
		label = year + quarterStarts[quarter]
	}
	first, _, _ := model.ParsePeriod(label)
	return first.Std()
}

// NewPlot lays out some series. It gives nil if there is nothing to show.
func NewPlot(title string, how Scale, all ...Series) *Plot {
	var days []time.Time
	top := 0.0
	for _, s := range all {
		for _, p := range s.Points {
			days, top = append(days, dayOf(p.Label)), max(top, p.Value)
		}
	}
	if len(days) == 0 {
		return nil
	}
	first, last := slices.MinFunc(days, time.Time.Compare), slices.MaxFunc(days, time.Time.Compare)
	x := func(day time.Time) float64 {
		if !last.After(first) {
			return 50
		}
		return Round(2 + 96*float64(day.Sub(first))/float64(last.Sub(first)))
	}
	plot := &Plot{Title: title, Stems: how == Events, Across: calendar(first, last, x), Values: values(how, all)}
	y := plot.addAxis(how, top)
	for _, s := range all {
		line := plotLine{Name: s.Name}
		for _, p := range s.Points {
			d := dot{x(dayOf(p.Label)), y(p.Value), fmt.Sprintf("%s, %s: %s", p.Label, s.Name, spell(how, p.Value))}
			line.Path += fmt.Sprintf("%g,%g ", d.X, d.Y)
			if how != Events || p.Value > 0 {
				line.Dots = append(line.Dots, d)
			}
		}
		plot.Lines = append(plot.Lines, line)
	}
	return plot
}

func values(how Scale, all []Series) (rows [][]string) {
	byLabel := map[string][]string{}
	for i, s := range all {
		for _, p := range s.Points {
			if byLabel[p.Label] == nil {
				byLabel[p.Label] = append([]string{p.Label}, make([]string, len(all))...)
			}
			byLabel[p.Label][i+1] = spell(how, p.Value)
		}
	}
	for _, label := range slices.Backward(slices.Sorted(maps.Keys(byLabel))) {
		rows = append(rows, byLabel[label])
	}
	return rows
}

// Round keeps two decimals, which is enough for a position on a page.
func Round(v float64) float64 { return math.Round(v*100) / 100 }

func spell(how Scale, value float64) string {
	if how == Hours {
		return model.Roughly(time.Duration(value * float64(time.Hour)))
	}
	return message.NewPrinter(language.English).Sprint(math.Round(value*10) / 10)
}

var hourMarks = []struct {
	hours float64
	label string
}{
	{1.0 / 6, "≤10 min"}, {1, "1 hour"}, {24, "1 day"}, {24 * 7, "1 week"}, {24 * 30, "1 month"}, {24 * 365, "1 year"},
	{24 * 3650, "10 years"},
}

// addAxis adds the marks up the side, and gives the place of a value.
func (p *Plot) addAxis(how Scale, top float64) func(float64) float64 {
	if how == Hours {
		n := 2
		for n < len(hourMarks) && hourMarks[n-1].hours < top {
			n++
		}
		low, high := math.Log(hourMarks[0].hours), math.Log(max(hourMarks[n-1].hours, top))
		y := func(v float64) float64 { return Round(100 - 100*(math.Log(max(v, hourMarks[0].hours))-low)/(high-low)) }
		for _, mark := range hourMarks[:n] {
			p.Up = append(p.Up, tick{At: y(mark.hours), Label: mark.label})
		}
		return y
	}
	step := 1.0
	for i := 0; step*4 < top; i++ {
		step *= []float64{2, 2.5, 2}[i%3]
	}
	top = max(math.Ceil(top/step), 1) * step
	y := func(v float64) float64 { return Round(100 - 100*v/top) }
	for v := 0.0; v <= top; v += step {
		p.Up = append(p.Up, tick{At: y(v), Label: spell(how, v)})
	}
	return y
}

// calendar marks round months or years, about six of them.
func calendar(first, last time.Time, x func(time.Time) float64) (ticks []tick) {
	months := (last.Year()-first.Year())*12 + int(last.Month()-first.Month())
	steps := []int{1, 2, 3, 6, 12, 24, 60, 1200}
	step := steps[max(0, slices.IndexFunc(steps, func(s int) bool { return months/s <= 7 }))]
	for m := 0; m <= months; m++ {
		day, layout := time.Date(first.Year(), first.Month()+time.Month(m), 1, 0, 0, 0, 0, time.UTC), "Jan 2006"
		if step >= 12 {
			layout = "2006"
		}
		if (day.Year()*12+int(day.Month())-1)%step == 0 && !day.Before(first) {
			ticks = append(ticks, tick{x(day), day.Format(layout), step < 12 && len(ticks)%2 == 1})
		}
	}
	return ticks
}

// next gives the label of the week, the month, the quarter or the year after one.
func next(label string) string {
	day := dayOf(label)
	switch {
	case len(label) == len("2006"):
		return day.AddDate(1, 0, 0).Format("2006")
	case len(label) == len(time.DateOnly):
		return day.AddDate(0, 0, 7).Format(time.DateOnly)
	case strings.Contains(label, "Q"):
		day = day.AddDate(0, 3, 0)
		return fmt.Sprintf("%d-Q%d", day.Year(), (day.Month()+2)/3)
	default:
		return day.AddDate(0, 1, 0).Format("2006-01")
	}
}

// Filled adds a zero for each step that a series of counts leaves out, between its first and its last.
func Filled(s Series) Series {
	var points []Point
	for _, p := range s.Points {
		for len(points) > 0 && next(points[len(points)-1].Label) < p.Label {
			points = append(points, Point{Label: next(points[len(points)-1].Label)})
		}
		points = append(points, p)
	}
	return Series{s.Name, points}
}
