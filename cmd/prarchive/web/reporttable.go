package web

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/prarchive/prarchive/cmd/prarchive/web/draw"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/read"
	"github.com/prarchive/prarchive/store/report"
	"github.com/prarchive/prarchive/store/story"
	"github.com/prarchive/prarchive/store/tabular"
)

// shownRows is how many rows a page shows at most. The CSV has them all.
const shownRows = 1000

// result collects a report's rows.
type result struct {
	links *links
	tabular.Rows
}

// dropHidden leaves out what is gone and what is private.
func (r *result) dropHidden(gone map[model.Ref]bool) {
	if r.links.NoHistory {
		read.DropGone(&r.Rows, gone)
	}
	if i := slices.Index(r.Columns, "reverted_by"); i >= 0 {
		for _, row := range r.All {
			row[i] = r.links.withoutHidden(tabular.Text(row[i]))
		}
	}
}

func numeric(value tabular.Value) (float64, bool) {
	if n, ok := value.(int64); ok {
		return float64(n), true
	}
	f, ok := value.(float64)
	return f, ok
}

type cell struct {
	Column  string
	Parts   []part
	Numeric bool
	Long    bool
	Bar     float64 // a percentage of the column's largest, where it has bars
}

// part is a piece of a cell.
type part struct{ Text, Link string }

// barColumns names, for reports that compare things, the column that is also drawn as bars.
var barColumns = map[string]string{
	"review-load": "pull_requests", "size-and-wait": "median_hours_to_merge", "time-under-label": "total_days",
	"waiting-on": "waiting",
}

// table lays the rows out. Repo is "" on a page of all repositories.
func (r *result) table(repo, barred string, working bool) (columns []cell, rows [][]cell) {
	shown := r.All[:min(len(r.All), shownRows)]
	rows = make([][]cell, len(shown))
	for i, name := range r.Columns {
		if name == "repo" && repo != "" || name == "url" {
			continue
		}
		head, top := cell{Column: name}, 0.0
		for _, row := range shown {
			value, ok := numeric(row[i])
			head.Numeric, top = head.Numeric || ok, max(top, value)
		}
		head.Long = name == "title" || name == "text" || !head.Numeric && name == "pull_requests"
		columns = append(columns, head)
		for j, row := range shown {
			c := head
			value, _ := numeric(row[i])
			if name == barred && top > 0 {
				c.Bar = draw.Round(100 * value / top)
			}
			c.Parts = r.parts(head, tabular.Text(row[i]), read.RefIn(&r.Rows, row), repo)
			if words := report.Duration(name, row[i], working); words != "" {
				c.Parts = []part{{Text: words}}
			}
			rows[j] = append(rows[j], c)
		}
	}
	return columns, rows
}

// parts links what a cell names.
func (r *result) parts(head cell, text string, of model.Ref, repo string) (parts []part) {
	name := head.Column
	switch {
	case text == "":
		return nil
	case name == "number":
		return []part{{"#" + text, r.links.Pull(of)}}
	case name == "backport":
		number, _ := strconv.Atoi(text) // Our own query wrote it.
		return []part{{"#" + text, r.links.Pull(model.Ref{Repo: of.Repo, Number: number})}}
	case name == "sha" || name == "landed_sha":
		return []part{{story.Short(text), r.links.Commit(of.Repo, text)}}
	case name == "verdict":
		return []part{{Text: spaced(text)}}
	case name == "reverted_by" || name == "pull_requests" && !head.Numeric:
		for word := range strings.FieldsSeq(text) {
			p := part{Text: strings.TrimPrefix(word, repo)}
			if named, digits, ok := strings.Cut(word, "#"); ok {
				number, _ := strconv.Atoi(digits) // Our own query wrote it.
				p.Link = r.links.Pull(model.Ref{Repo: cmp.Or(named, of.Repo), Number: number})
			}
			parts = append(parts, p)
		}
		return parts
	case strings.HasSuffix(name, "_at"):
		return []part{{Text: story.Minute(model.Time(text))}}
	case slices.Contains([]string{"has_gaps", "self_merged", "partial", "standing", "draft", "one_person"}, name):
		return []part{{Text: map[string]string{"0": "no", "1": "yes"}[text]}}
	case slices.Contains(strings.Fields("approved_by approvers evidence waiting_on nacked_by dismissed"), name):
		return []part{{Text: spacedList(text)}}
	}
	return []part{{Text: text}}
}
