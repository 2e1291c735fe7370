package web

import (
	"html/template"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/prarchive/prarchive/cmd/prarchive/web/draw"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/read"
	"github.com/prarchive/prarchive/store/story"
	"github.com/prarchive/prarchive/store/tabular"
)

var functions = template.FuncMap{
	"short": story.Short, "edits": draw.Edits, "minute": story.Minute, "lines": story.Lines, "day": model.Time.Day,
	"words": spaced, "commas": spacedList, "reactions": reactions,
	// line stops right-to-left marks in a title or a name from reversing the text around it.
	"line":    tabular.Line,
	"second":  func(t model.Time) string { return plainTime(string(t)) },
	"number":  func(n int) string { return humanize.Comma(int64(n)) },
	"counted": func(n int, noun string) string { return english.Plural(n, noun, "") },
	"sign": func(diffLine string) string {
		return signs[diffLine[:min(len(diffLine), 1)]]
	},
	"newestFirst": func(heads []story.HeadChecks) []story.HeadChecks {
		heads = slices.Clone(heads)
		slices.Reverse(heads)
		return heads
	},
	"more": func(message string) string {
		_, rest, _ := strings.Cut(message, "\n")
		return strings.TrimSpace(rest)
	},
	"within": func(f frame[pullPage], e story.Entry) placed { return placed{e, f} },
	"thread": func(f frame[pullPage], t story.Thread) placedThread { return placedThread{t, f} },
	"gist":   read.Gist, "related": story.RelatedBy,
	"row": func(f frame[listPage], l read.Listed) listed { return listed{l, f} },
}

var signs = map[string]string{"+": "added", "-": "removed", "@": "place", `\`: "place"}

var (
	spaced    = strings.NewReplacer("_", " ", "-", " ").Replace
	plainTime = strings.NewReplacer("T", " ", "Z", "").Replace
)

func spacedList(list string) string { return strings.ReplaceAll(list, ",", ", ") }

// placed is an entry with the page that it is on.
type placed struct {
	story.Entry
	On frame[pullPage]
}

// placedThread is a thread with the page that it is on.
type placedThread struct {
	story.Thread
	On frame[pullPage]
}

// listed is a row with the page that it is on.
type listed struct {
	read.Listed
	On frame[listPage]
}

type reaction struct {
	Emoji string
	Count int
}

func reactions(r model.Reactions) []reaction {
	all := []reaction{
		{"👍", r.ThumbsUp}, {"👎", r.ThumbsDown}, {"😄", r.Laugh}, {"🎉", r.Hooray}, {"😕", r.Confused}, {"❤️", r.Heart},
		{"🚀", r.Rocket}, {"👀", r.Eyes},
	}
	return slices.DeleteFunc(all, func(r reaction) bool { return r.Count == 0 })
}

// pages holds each page's template, joined with the layout and the parts that pages share.
var pages = sync.OnceValue(func() map[string]*template.Template {
	all := map[string]*template.Template{}
	names, _ := fs.Glob(files, "templates/*.html") // The pattern is sound.
	for _, name := range names {
		page := strings.TrimSuffix(path.Base(name), ".html")
		all[page] = template.Must(template.New(page).Funcs(functions).ParseFS(files, "templates/parts/*.html", name))
	}
	return all
})
