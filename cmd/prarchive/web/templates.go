package web

import (
	"html/template"
	"strings"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/prarchive/prarchive/cmd/prarchive/web/internal/draw"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/story"
	"github.com/prarchive/prarchive/store/tabular"
)

var english = message.NewPrinter(language.English)

var functions = template.FuncMap{
	"markdown": markdown, "upload": uploadPath, "short": story.Short, "edits": draw.Edits, "minute": story.Minute,
	// line keeps a title or a name from turning the words around it backwards.
	"line":   tabular.Line,
	"day":    func(t model.Time) string { return string(t[:min(len(t), len(time.DateOnly))]) },
	"ago":    func(t model.Time) string { return model.Roughly(time.Since(t.Std())) },
	"number": func(n int) string { return english.Sprint(n) },
	"words":  func(name string) string { return strings.NewReplacer("_", " ", "-", " ").Replace(name) },
	"sign": func(diffLine string) string {
		return map[string]string{"+": "added", "-": "removed"}[diffLine[:min(len(diffLine), 1)]]
	},
	"within": func(s *story.Story, e story.Entry) placed { return placed{e, s} },
}

// placed is an entry with the story that its links are relative to.
type placed struct {
	story.Entry
	Story *story.Story
}

// pages holds each page's template, joined with the layout.
var pages = func() map[string]*template.Template {
	all := map[string]*template.Template{}
	for _, page := range []string{"home", "overview", "list", "pull", "reports", "report", "error"} {
		all[page] = template.Must(template.New(page).Funcs(functions).ParseFS(files, "templates/layout.html", "templates/plot.html", "templates/"+page+".html"))
	}
	return all
}()
