package tabular

import (
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/prarchive/prarchive/store"
)

const (
	// sampleRows set the columns' widths. Later rows are written as they come.
	sampleRows = 500
	// In a pipe nothing is cut, but a column is padded no further than widestPadding.
	widestPadding = 60
	narrowest     = 20 // a whole time
	gutter        = 2
)

type tableWriter struct {
	buffer
	width   int
	held    [][]string
	numeric []bool
	widths  []int // nil until the sample is written
}

func (w *tableWriter) Header(columns []string) error {
	w.numeric = slices.Repeat([]bool{true}, len(columns))
	w.held = [][]string{w.cells(asValues(columns))}
	return nil
}

func (w *tableWriter) cells(values []store.Value) []string {
	cells := make([]string, len(values))
	for i, value := range values {
		cells[i] = Text(value)
	}
	return cells
}

func (w *tableWriter) Row(values []store.Value) error {
	if w.widths != nil {
		return w.line(w.cells(values))
	}
	for i, value := range values {
		if _, isText := value.(string); isText {
			w.numeric[i] = false
		}
	}
	if w.held = append(w.held, w.cells(values)); len(w.held) <= sampleRows {
		return nil
	}
	return w.release()
}

func (w *tableWriter) release() error {
	w.measure()
	rule := make([]string, len(w.widths))
	for i, width := range w.widths {
		rule[i] = strings.Repeat("-", width)
	}
	for _, cells := range slices.Insert(w.held, 1, rule) {
		if err := w.line(cells); err != nil {
			return err
		}
	}
	w.held = nil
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
		for _, cells := range w.held {
			if w.widths[i] < limit {
				w.widths[i] = max(w.widths[i], widthUpTo(cells[i], limit))
			}
		}
		total += w.widths[i]
	}
	for ; w.width > 0 && total > w.width && slices.Max(w.widths) > narrowest; total-- {
		w.widths[slices.Index(w.widths, slices.Max(w.widths))]--
	}
}

// widthUpTo measures a text as a Line, and looks no further into a long one than it must.
func widthUpTo(text string, limit int) int {
	// No character of ASCII is shown narrower than one column, but for the first of "\r\n".
	least, exact := 0, true
	for i := 0; i < len(text) && least < limit; i++ {
		if text[i] > '~' {
			exact = false
		} else if !strings.HasPrefix(text[i:], "\r\n") {
			least++
		}
	}
	if exact || least == limit {
		return least
	}
	// The margin is for a character that the cut splits.
	if start := 2*limit + 32; len(text) > start && runewidth.StringWidth(Line(text[:start])) > limit+8 {
		return limit
	}
	return min(runewidth.StringWidth(Line(text)), limit)
}

func (w *tableWriter) line(cells []string) error {
	owed := 0 // spaces, which are not written at the end of a line
	for i, cell := range cells {
		if w.width > 0 && !w.numeric[i] {
			cell = runewidth.Truncate(Line(cell), max(w.widths[i], narrowest), "…")
		}
		cell = strings.TrimRight(cell, " \t")
		padding := w.widths[i] - widthUpTo(cell, w.widths[i])
		if w.numeric[i] {
			owed, padding = owed+padding, 0
		}
		if cell != "" {
			w.put(strings.Repeat(" ", owed))
			defuse(cell, lineFeedMark, " ", w.put)
			owed = 0
		}
		owed += padding + gutter
	}
	return w.end("\n")
}

func (w *tableWriter) Close() error {
	if w.widths == nil && len(w.numeric) > 0 {
		if err := w.release(); err != nil {
			return err
		}
	}
	return w.Flush()
}
