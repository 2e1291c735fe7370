package report

import (
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/read"
)

// Shortfalls gives a query with one sentence for each way in which the archive is incomplete for a report.
func (r Report) Shortfalls(o Options) string {
	if o.Compare && o.Since != "" {
		before, _ := compared(o.Period)
		o.Since = before.Since
	}
	w := writer{o}
	parts := []string{read.Stale(o.Filter, o.Period), w.repoGaps(), w.pullGaps(r.Needs)}
	if r.Needs&Ledger != 0 {
		parts = slices.Insert(parts, 0, read.Rewritten(o.Filter, o.Period))
	}
	for _, lack := range w.lacks() {
		if r.Needs&lack.of != 0 {
			parts = append(parts, lack.query)
		}
	}
	return strings.Join(parts, "\nUNION ALL")
}

func (w writer) repoGaps() string {
	return `
		SELECT repo || ': ' || detail FROM gaps
		WHERE number IS NULL AND iif(repo LIKE '%/*', ` + w.Filter.OwnersLists() + `, ` + w.Filter.InRepos() + `)
		  AND NOT (reason = 'partial' AND coalesce(
		      (SELECT marks ->> 'covered_since' FROM _repos WHERE repo = gaps.repo) <= ` + w.From() + `, false))`
}

func (w writer) pullGaps(needs Need) string {
	// A lost picture changes no report, and a lost commit only those that judge code.
	harmless := "'attachment', 'code'"
	if needs&WholeCode != 0 {
		harmless = "'attachment'"
	}
	return `
		SELECT repo || ': gaps in ' || count(DISTINCT number) || ' of its pull requests ('
		       || group_concat(DISTINCT reason) || '), such as #' || max(number)
		FROM gaps LEFT JOIN prs USING (repo, number)
		WHERE number IS NOT NULL AND reason NOT IN (` + harmless + `)
		  AND (` + w.Chosen() + ` OR state IS NULL AND ` + w.Filter.InRepos() + `)
		  AND coalesce(created_at, '') <= ` + w.To() + `
		  AND coalesce(max(closed_at, updated_at), '9999') >= ` + w.From() + `
		GROUP BY repo`
}

// lack has a query that says where the archive does not have what some reports need.
type lack struct {
	of    Need
	query string
}

func (w writer) lacks() []lack {
	landings := w.Chosen() + ` AND ` + w.During("landed_at")
	withoutCode := w.Filter.InRepos() + ` AND repo NOT IN (SELECT repo FROM _branches)`
	return []lack{
		{Checks, `
			SELECT repo || ': no checks are archived for ' || count(*) || ' of its landings' FROM merges
			WHERE ` + landings + ` AND checks_at_merge IS NULL GROUP BY repo`},
		{Drafts, `
			SELECT repo || ': events may be missing in ' || count(*) || ' of its pull requests, so time that '
			       || 'they were drafts may count as waiting'
			FROM pr_metrics WHERE ` + w.Chosen() + ` AND ` + w.During("coalesce(landed_at, ready_at)") + `
			  AND hours_in_draft IS NULL
			GROUP BY repo`},
		{Git, `
			SELECT repo || ': its code is not archived; sync it with --git' FROM repos WHERE ` + withoutCode},
		{Pushes, `
			SELECT repo || coalesce(': GitHub lists its pushes only from ' || known_from, ': no pushes are archived')
			       || ', so direct pushes can be missing; sync --git shows them all'
			FROM repos LEFT JOIN (
				SELECT repo, min(coalesce(lost_to, known_from)) AS known_from FROM push_periods
				WHERE fork IS NULL GROUP BY repo) USING (repo)
			WHERE ` + withoutCode + ` AND coalesce(known_from, '9999') > max(
			    ` + w.From() + `, (SELECT min(landed_at) FROM prs WHERE repo = repos.repo))`},
		{BranchRules, `
			SELECT repo || ': for ' || count(*) || ' of its landings it is not known whether a rule stood and was met'
			FROM merges WHERE ` + landings + ` AND rules_met IS NULL GROUP BY repo`},
	}
}
