package tabular

import (
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"
)

const (
	// sampleRows is how many rows decide the columns' widths. Later rows are written as they come.
	sampleRows = 500
	// In a pipe nothing is cut, but a column is padded no further than widestPadding.
	widestPadding = 60
	narrowest     = 20 // the width of a whole time
	gutter        = 2
)

type tableWriter struct {
	buffer
	width   int
	sample  [][]string
	numeric []bool
	widths  []int // nil until the sample is written
}

func (w *tableWriter) Header(columns []string) error {
	w.numeric = slices.Repeat([]bool{true}, len(columns))
	w.sample = [][]string{w.cells(asValues(columns))}
	return nil
}

func (w *tableWriter) cells(values []Value) []string {
	cells := make([]string, len(values))
	for i, value := range values {
		cells[i] = Line(Text(value))
	}
	return cells
}

func (w *tableWriter) Row(values []Value) error {
	if w.widths != nil {
		return w.line(w.cells(values))
	}
	for i, value := range values {
		if _, isText := value.(string); isText {
			w.numeric[i] = false
		}
	}
	w.sample = append(w.sample, w.cells(values))
	if len(w.sample) <= sampleRows {
		return nil
	}
	return w.writeSample()
}

func (w *tableWriter) writeSample() error {
	w.measure()
	rule := make([]string, len(w.widths))
	for i, width := range w.widths {
		rule[i] = strings.Repeat("-", width)
	}
	for _, cells := range slices.Insert(w.sample, 1, rule) {
		if err := w.line(cells); err != nil {
			return err
		}
	}
	w.sample = nil
	return nil
}

func (w *tableWriter) measure() {
	w.widths = make([]int, len(w.numeric))
	limit := widestPadding
	if w.width > 0 {
		limit = w.width
	}
	total := gutter * (len(w.widths) - 1)
	for i := range w.widths {
		for _, cells := range w.sample {
			w.widths[i] = max(w.widths[i], min(runewidth.StringWidth(cells[i]), limit))
		}
		total += w.widths[i]
	}
	for ; w.width > 0 && total > w.width && slices.Max(w.widths) > narrowest; total-- {
		w.widths[slices.Index(w.widths, slices.Max(w.widths))]--
	}
}

func (w *tableWriter) line(cells []string) error {
	spaces := 0 // Spaces wait for the next text, so that none is written at the end of a line.
	for i, cell := range cells {
		if w.width > 0 && !w.numeric[i] {
			cell = runewidth.Truncate(cell, max(w.widths[i], narrowest), "…")
		}
		cell = strings.TrimRight(cell, " ")
		padding := max(w.widths[i]-runewidth.StringWidth(cell), 0)
		if w.numeric[i] {
			spaces, padding = spaces+padding, 0
		}
		if cell != "" {
			w.put(strings.Repeat(" ", spaces) + cell)
			spaces = 0
		}
		spaces += padding + gutter
	}
	return w.end("\n")
}

func (w *tableWriter) Close() error {
	if w.widths == nil && len(w.numeric) > 0 {
		if err := w.writeSample(); err != nil {
			return err
		}
	}
	return w.Flush()
}
