package web

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"html"
	"html/template"
	"net/url"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/prarchive/prarchive/cmd/prarchive/web/draw"
	"github.com/prarchive/prarchive/store/story"
)

// fileView is one file of a diff, ready to be shown.
type fileView struct {
	story.FileDiff
	Anchor string
	Folded bool
	Parts  []filePart
}

// filePart is the lines up to some threads.
type filePart struct {
	Lines   template.HTML
	Threads []story.Thread
}

// foldedFrom is the number of lines from which a file starts folded.
const foldedFrom = 400

// draw uses all cores, since syntax colours take longer than all the rest of the page.
func (c *changes) draw(files []story.FileDiff, repo string, static bool) {
	c.Files = make([]fileView, len(files))
	var drawing errgroup.Group
	drawing.SetLimit(runtime.GOMAXPROCS(0))
	for i, f := range files {
		drawing.Go(func() error {
			// GitHub's own anchors are made like this.
			view := fileView{f, fmt.Sprintf("diff-%x", sha256.Sum256([]byte(f.Path))), len(f.Lines) >= foldedFrom, nil}
			before, after := whyAddress(repo, cmp.Or(f.OldPath, f.Path), c.from), whyAddress(repo, f.Path, c.to)
			if static {
				before, after = "", ""
			}
			view.addParts(before, after)
			c.Files[i] = view
			return nil
		})
	}
	_ = drawing.Wait() // Nothing fails.
}

// whyAddress gives the address, as HTML, to which the number of a line is added. It is "" without a commit.
func whyAddress(repo, file, commit string) string {
	if commit == "" {
		return ""
	}
	return html.EscapeString("/" + repo + "/why?commit=" + commit[:min(len(commit), 12)] +
		"&q=" + url.QueryEscape(file+":"))
}

// addParts writes the lines itself, since a template takes many times as long for thousands of them.
func (f *fileView) addParts(whyBefore, whyAfter string) {
	var lines strings.Builder
	number := func(side string, n int, why string) {
		switch {
		case n == 0:
			lines.WriteString(`<a></a>`)
		case why == "":
			fmt.Fprintf(&lines, `<a id="%s%s%d">%[3]d</a>`, f.Anchor, side, n)
		default:
			fmt.Fprintf(&lines, `<a id="%s%s%d" href="%s%[3]d" tabindex="-1">%[3]d</a>`, f.Anchor, side, n, why)
		}
	}
	for i, code := range draw.Code(f.Path, f.Lines) {
		line := f.Lines[i]
		lines.WriteString(`<div class="` + signs[string(line.Sign)] + `">`)
		number("L", line.Old, whyBefore)
		number("R", line.New, whyAfter)
		lines.WriteString(`<code>` + code + "</code></div>\n")
		if len(f.Under[i]) > 0 || i == len(f.Lines)-1 {
			f.Parts = append(f.Parts, filePart{template.HTML(lines.String()), f.Under[i]})
			lines.Reset()
		}
	}
}
