package report

import (
	"strings"

	"github.com/prarchive/prarchive/store/read"
)

// Shortfalls gives a query with one sentence for each way in which the archive is incomplete for a report.
func (r Report) Shortfalls(o Options) string {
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
		GROUP BY repo`, `
		SELECT repo || coalesce(': last synced at ' || synced_at || ', before the end of the period',
		                        ': never synced as a whole')
		FROM repos
		WHERE ` + inRepos + ` AND coalesce(
		    synced_at < min(` + read.Quote(o.Until) + `, strftime('%Y-%m-%dT%H:%M:%SZ', 'now', '-1 day')), true)`,
	}
	if r.Needs&Checks != 0 {
		parts = append(parts, `
			SELECT repo || ': no checks are archived for ' || count(*) || ' of its landings' FROM merges
			WHERE `+w.Chosen()+` AND `+w.During("landed_at")+` AND checks_at_merge IS NULL GROUP BY repo`)
	}
	if r.Needs&Git != 0 {
		parts = append(parts, `
			SELECT repo || ': its code is not archived; sync it with --git' FROM repos
			WHERE `+inRepos+` AND repo NOT IN (SELECT repo FROM _branches)`)
	}
	return strings.Join(parts, "\nUNION ALL")
}
