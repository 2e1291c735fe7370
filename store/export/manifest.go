package export

import (
	"slices"

	"github.com/prarchive/prarchive/store/dataset"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/schema"
	"github.com/prarchive/prarchive/store/tabular"
)

// ManifestName is the manifest's file.
const ManifestName = "manifest.json"

// Manifest describes an export. It has no time of its own, so that equal exports have equal manifests.
type Manifest struct {
	SchemaVersion int        `json:"schema_version"`
	Format        Format     `json:"format"`
	Host          string     `json:"host"`
	Run           int64      `json:"run"` // the changes after this run bring the export up to date
	Seal          string     `json:"seal"`
	After         *int64     `json:"after,omitzero"`
	Repos         []string   `json:"repos"`
	Since         model.Time `json:"since,omitzero"`
	Until         model.Time `json:"until,omitzero"`
	Pulls         int        `json:"pull_requests"`
	FormulaGuard  bool       `json:"formula_guard"`
	Files         []File     `json:"files"`
	Gaps          []Gap      `json:"gaps"`

	// Removed counts the files of an earlier export to the same folder that this one did not replace.
	Removed int `json:"-"`
	// Guarded counts the cells that the guard against formulas has changed.
	Guarded       int    `json:"-"`
	Landed        bool   `json:"landed,omitzero"` // Since and Until are about when pull requests landed
	Sample        int    `json:"sample,omitzero"`
	Seed          uint64 `json:"seed,omitzero"`
	Pseudonymised bool   `json:"pseudonymised,omitzero"`
	// Filter has the qualifiers that chose the pull requests, besides the repositories and the period.
	Filter string `json:"filter,omitzero"`
	// Rewritten says, with Landed, how many landings of the period were forgotten or changed afterwards.
	Rewritten  []string        `json:"rewritten,omitempty"`
	Dictionary []dataset.Entry `json:"dictionary,omitempty"`
}

// File is one file of an export.
type File struct {
	Path   string `json:"path"`
	View   string `json:"view,omitzero"`
	Rows   int    `json:"rows"` // for a Markdown file, the number of timeline entries
	Bytes  int64  `json:"bytes"`
	SHA256 string `json:"sha256"`
}

// Gap is one way in which the exported data falls short, with the pull requests that it holds for.
// With no numbers it holds for the repository.
type Gap struct {
	Repo    string  `json:"repo"`
	Reason  string  `json:"reason"`
	Detail  string  `json:"detail"`
	Numbers []int64 `json:"numbers"`
}

func (e *exporter) manifest() (*Manifest, error) {
	x := e.extract
	m := &Manifest{
		SchemaVersion: schema.Current(), Format: e.Format, Host: x.Host, Landed: e.Landed,
		Pseudonymised: e.Pseudonymise,
		Since:         e.Since, Until: e.Until, Pulls: x.Pulls, FormulaGuard: e.Format == CSV && !e.Raw,
	}
	m.Run, m.Seal, m.After, m.Dictionary = x.Mark.Run, x.Mark.Seal, e.After, e.dictionary()
	if e.Landed {
		var err error
		if m.Rewritten, err = x.Rewritten(e.Period); err != nil {
			return nil, err
		}
	}
	if e.Pseudonymise && !e.KeepIDs && len(m.Rewritten) > 0 {
		m.Rewritten = []string{"some landings were forgotten or changed afterwards; the ledger has them"}
	}
	if e.Sample != 0 {
		m.Sample, m.Seed = e.Sample, e.Seed
	}
	if e.Pseudonymise && !e.KeepIDs {
		m.Host = ""
	}
	for _, repo := range x.Repos {
		m.Repos = append(m.Repos, e.published(repo))
	}
	m.Filter = e.Filter.BesidesRepos().String()
	if e.Pseudonymise && m.Filter != "" {
		m.Filter = "(masked)"
	}
	gaps, _ := dataset.FindView("gaps")
	for _, repo := range slices.Concat(x.Repos, x.Owners) {
		places := map[[2]string]int{}
		err := e.eachRow(gaps, repo, func(row []tabular.Value) error {
			kind := [2]string{tabular.Text(row[2]), tabular.Text(row[3])}
			if _, ok := places[kind]; !ok {
				places[kind] = len(m.Gaps)
				m.Gaps = append(m.Gaps, Gap{Repo: e.published(repo), Reason: kind[0], Detail: kind[1]})
			}
			gap := &m.Gaps[places[kind]]
			number, ok := row[1].(int64)
			if ok && (len(gap.Numbers) == 0 || gap.Numbers[len(gap.Numbers)-1] != number) {
				gap.Numbers = append(gap.Numbers, number)
			}
			return nil
		}, func(int) {})
		if err != nil {
			return nil, err
		}
	}
	return m, nil
}

func (e *exporter) dictionary() (entries []dataset.Entry) {
	if e.After != nil {
		entries = append(entries, dataset.Changed.Entry())
	}
	for _, view := range dataset.Views() {
		if e.Format != Markdown && slices.Contains(e.Views, view.Name) {
			entries = append(entries, view.Entry())
		}
	}
	return entries
}
