package tabular

import (
	"strings"
	"unicode"
)

// cell spells a value. It puts an apostrophe before a text that a spreadsheet would run as a formula. A negative number
// is not a text, and so is left alone.
func (o Options) cell(value Value) string {
	text, ok := value.(string)
	if !ok {
		return Text(value)
	}
	if !o.Raw && isFormula(text) {
		text = o.guard() + text
	}
	if o.Width > 0 {
		return Printable(text)
	}
	return text
}

func (o Options) guard() string {
	if o.Guarded != nil {
		*o.Guarded++
	}
	return "'"
}

func isFormula(text string) bool {
	for i, r := range text {
		if strings.ContainsRune("=+-@＝＋－＠", r) || i == 0 && (r == '\t' || r == '\r') {
			return true
		}
		if !unicode.IsSpace(r) {
			break
		}
	}
	return false
}

// csvWriter follows RFC 4180. It is not encoding/csv, which drops carriage returns
// inside a field and cannot tell an empty text ("") from NULL (nothing).
type csvWriter struct {
	buffer
	options Options
}

func (w *csvWriter) Header(columns []string) error { return w.Row(asValues(columns)) }

func (w *csvWriter) Row(values []Value) error {
	for i, value := range values {
		if i > 0 {
			w.put(",")
		}
		text := w.options.cell(value)
		// Semicolons and tabs are quoted too: some spreadsheets split on them, which would start a new, unguarded cell.
		if value == "" || strings.ContainsAny(text, ",\"\r\n;\t") {
			w.put(`"`)
			w.put(strings.ReplaceAll(text, `"`, `""`))
			text = `"`
		}
		w.put(text)
	}
	return w.end("\r\n")
}

// tsvWriter keeps each row on one line, for cut and awk.
type tsvWriter struct {
	buffer
	options Options
}

var tsvEscapes = strings.NewReplacer(`\`, `\\`, "\t", `\t`, "\n", `\n`, "\r", `\r`)

func (w *tsvWriter) Header(columns []string) error { return w.Row(asValues(columns)) }

func (w *tsvWriter) Row(values []Value) error {
	for i, value := range values {
		if i > 0 {
			w.put("\t")
		}
		// A spreadsheet takes off the quotes that open a cell, and would then find the formula.
		text, ok := value.(string)
		if ok && !w.options.Raw && strings.HasPrefix(text, `"`) && isFormula(strings.TrimLeft(text, `"`)) {
			w.put(w.options.guard())
		}
		w.put(Printable(tsvEscapes.Replace(w.options.cell(value))))
	}
	return w.end("\n")
}
