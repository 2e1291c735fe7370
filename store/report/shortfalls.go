package report

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/read"
)

// Shortfalls gives a query with one sentence for each way in which the archive is incomplete for a report.
func (r Report) Shortfalls(o Options) string {
	if o.Compare && o.Since != "" {
		o.Since = previous(model.Period{Since: o.Since, Until: cmp.Or(o.Until, endOfDay(time.Now()))}).Since
	}
	w, inRepos := writer{o}, o.Filter.InRepos()
	// A lost picture changes no report, and a lost commit only those that judge code.
	harmless := "'attachment', 'code'"
	if r.Needs&WholeCode != 0 {
		harmless = "'attachment'"
	}
	parts := []string{`
		SELECT repo || ': ' || detail FROM gaps
		WHERE number IS NULL AND iif(repo LIKE '%/*', ` + o.Filter.OwnersLists() + `, ` + inRepos + `)
		  AND NOT (reason = 'partial' AND coalesce(
		      (SELECT marks ->> 'covered_since' FROM _repos WHERE repo = gaps.repo) <= ` + w.From() + `, false))`, `
		SELECT repo || ': gaps in ' || count(DISTINCT number) || ' of its pull requests ('
		       || group_concat(DISTINCT reason) || '), such as #' || max(number)
		FROM gaps LEFT JOIN prs USING (repo, number)
		WHERE number IS NOT NULL AND reason NOT IN (` + harmless + `)
		  AND (` + w.Chosen() + ` OR state IS NULL AND ` + inRepos + `)
		  AND coalesce(created_at, '') <= ` + w.To() + `
		  AND coalesce(max(closed_at, updated_at), '9999') >= ` + w.From() + `
		GROUP BY repo`,
	}
	parts = slices.Insert(parts, 0, read.Stale(o.Filter, o.Period))
	if r.Needs&Ledger != 0 {
		parts = slices.Insert(parts, 0, read.Rewritten(o.Filter, o.Period))
	}
	if r.Needs&Checks != 0 {
		parts = append(parts, `
			SELECT repo || ': no checks are archived for ' || count(*) || ' of its landings' FROM merges
			WHERE `+w.Chosen()+` AND `+w.During("landed_at")+` AND checks_at_merge IS NULL GROUP BY repo`)
	}
	if r.Needs&Drafts != 0 {
		parts = append(parts, `
			SELECT repo || ': events may be missing in ' || count(*) || ' of its pull requests, so time that '
			       || 'they were drafts may count as waiting'
			FROM pr_metrics WHERE `+w.Chosen()+` AND `+w.During("coalesce(landed_at, ready_at)")+
			` AND hours_in_draft IS NULL
			GROUP BY repo`)
	}
	if r.Needs&Git != 0 {
		parts = append(parts, `
			SELECT repo || ': its code is not archived; sync it with --git' FROM repos
			WHERE `+inRepos+` AND repo NOT IN (SELECT repo FROM _branches)`)
	}
	if r.Needs&Pushes != 0 {
		parts = append(parts, `
			SELECT repo || coalesce(': GitHub lists its pushes only from ' || known_from, ': no pushes are archived')
			       || ', so direct pushes can be missing; sync --git shows them all'
			FROM repos LEFT JOIN (
				SELECT repo, min(coalesce(lost_to, known_from)) AS known_from FROM push_periods
				WHERE fork IS NULL GROUP BY repo) USING (repo)
			WHERE `+inRepos+` AND repo NOT IN (SELECT repo FROM _branches) AND coalesce(known_from, '9999') > max(
			    `+w.From()+`, (SELECT min(landed_at) FROM prs WHERE repo = repos.repo))`)
	}
	if r.Needs&BranchRules != 0 {
		parts = append(parts, `
			SELECT repo || ': for ' || count(*) || ' of its landings it is not known whether a rule stood and was met'
			FROM merges WHERE `+w.Chosen()+` AND `+w.During("landed_at")+` AND rules_met IS NULL GROUP BY repo`)
	}
	return strings.Join(parts, "\nUNION ALL")
}
