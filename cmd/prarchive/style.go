package main

import (
	"github.com/prarchive/prarchive/store/tabular"
)

// style is a terminal's code for a way of showing text.
type style string

const (
	plain   style = ""
	bold    style = "1"
	faint   style = "2"
	red     style = "31"
	green   style = "32"
	yellow  style = "33"
	magenta style = "35"
	cyan    style = "36"
)

// paint makes a line of archived text printable, and then styles it if it goes to a terminal.
func (c console) paint(s style, text string) string {
	text = tabular.Line(text)
	if s == plain || text == "" || !c.colours {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}
