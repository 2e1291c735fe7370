package export

import (
	_ "embed"
	"strings"
	"text/template"

	"github.com/prarchive/prarchive/store/story"
	"github.com/prarchive/prarchive/store/tabular"
)

//go:embed pull.md.tmpl
var pullText string

var pullTemplate = template.Must(template.New("pull").Funcs(template.FuncMap{
	"text": tabular.MarkdownText, "fence": fence, "minute": story.Minute, "join": strings.Join, "answer": answer,
}).Parse(pullText))

// fence puts a text in a code block, word for word. There, nothing in it is run or can pass for part of the record.
func fence(language, body string) string {
	marks := "```"
	for strings.Contains(body, marks) {
		marks += marks
	}
	return marks + language + "\n" + strings.TrimRight(tabular.Printable(body), "\n") + "\n" + marks
}

func answer(flag *int) string {
	switch {
	case flag == nil:
		return "not known"
	case *flag == 0:
		return "no"
	}
	return "yes"
}
