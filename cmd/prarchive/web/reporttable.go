package web

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/prarchive/prarchive/cmd/prarchive/web/draw"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/story"
	"github.com/prarchive/prarchive/store/tabular"
)

// shownRows is how many rows a page shows at most. The CSV has them all.
const shownRows = 1000

// result collects a report's rows.
type result struct {
	links   *links
	columns []string
	rows    [][]tabular.Value
}

func (r *result) Header(columns []string) error {
	r.columns = columns
	return nil
}

func (r *result) Row(values []tabular.Value) error {
	r.rows = append(r.rows, slices.Clone(values))
	return nil
}

// dropHidden leaves out what is gone and what is private, if the pages do.
func (r *result) dropHidden() {
	r.rows = slices.DeleteFunc(r.rows, func(row []tabular.Value) bool {
		ref := r.refOf(row)
		return r.links.NoHistory && (r.get(row, "gone_at") != nil || ref.Number != 0 && r.links.locate(ref, "").Gone)
	})
	if i := slices.Index(r.columns, "reverted_by"); i >= 0 {
		for _, row := range r.rows {
			row[i] = r.links.withoutHidden(tabular.Text(row[i]))
		}
	}
}

// get gives nil for a column that the report does not have.
func (r *result) get(row []tabular.Value, column string) tabular.Value {
	if i := slices.Index(r.columns, column); i >= 0 {
		return row[i]
	}
	return nil
}

func (r *result) refOf(row []tabular.Value) model.Ref {
	number, _ := r.get(row, "number").(int64)
	return model.Ref{Repo: tabular.Text(r.get(row, "repo")), Number: int(number)}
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
func (r *result) table(repo, barred string) (columns []cell, rows [][]cell) {
	shown := r.rows[:min(len(r.rows), shownRows)]
	rows = make([][]cell, len(shown))
	for i, name := range r.columns {
		if name == "repo" && repo != "" {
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
			c.Parts = r.parts(head, tabular.Text(row[i]), r.refOf(row), repo)
			rows[j] = append(rows[j], c)
		}
	}
	return columns, rows
}

// parts links what a cell names.
func (r *result) parts(head cell, text string, of model.Ref, repo string) (parts []part) {
	switch name := head.Column; {
	case text == "":
		return nil
	case name == "number":
		return []part{{"#" + text, r.links.Pull(of)}}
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
	case slices.Contains([]string{"has_gaps", "self_merged", "partial", "standing"}, name):
		return []part{{Text: map[string]string{"0": "no", "1": "yes"}[text]}}
	case name == "approved_by" || name == "approvers" || name == "evidence":
		return []part{{Text: spacedList(text)}}
	}
	return []part{{Text: text}}
}

func (r *result) writeTo(out tabular.Writer) error {
	if err := out.Header(r.columns); err != nil {
		return err
	}
	for _, row := range r.rows {
		if err := out.Row(row); err != nil {
			return err
		}
	}
	return out.Close()
}
