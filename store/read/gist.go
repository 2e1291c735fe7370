package read

import (
	"regexp"
	"strings"
)

// boilerplate matches what a template or a quotation adds to a text: comments, headings, checklists and quoted lines.
var boilerplate = regexp.MustCompile(`(?s:<!--.*?(?:-->|$))|(?m:^(?:#{1,6} |\s*[-*] \[[ xX]\] |>).*)`)

// Gist gives the start of what a text says, on one line.
func Gist(text string) string {
	const most = 400
	gist := strings.Join(strings.Fields(boilerplate.ReplaceAllString(text, "")), " ")
	if gist == "" {
		gist = strings.Join(strings.Fields(boilerplate.ReplaceAllStringFunc(text, func(found string) string {
			if strings.HasPrefix(found, "<!--") {
				return ""
			}
			return found
		})), " ")
	}
	if len(gist) <= most {
		return gist
	}
	return strings.TrimSpace(gist[:boundary(gist, most)]) + "…"
}
