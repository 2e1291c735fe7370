package export

import (
	_ "embed"
	"io"
	"strings"
	"sync"
	"text/template"

	"github.com/prarchive/prarchive/store/story"
	"github.com/prarchive/prarchive/store/tabular"
)

//go:embed pull.md.tmpl
var pullText string

var pullTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("pull").Funcs(template.FuncMap{
		"text": tabular.MarkdownText, "fence": fence, "minute": story.Minute, "join": strings.Join, "answer": answer,
	}).Parse(pullText))
})

func writeMarkdown(to io.Writer, s *story.Story) error { return pullTemplate().Execute(to, s) }

// fence sets a text off word for word. In a code block nothing that it holds is run, or passes for part of the record.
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
