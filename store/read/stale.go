package read

import "github.com/prarchive/prarchive/store/model"

// Stale is a query with a sentence for each chosen repository whose data ends before a period does. For a period that
// reaches the present, a day's delay is allowed.
func Stale(f Filter, p model.Period) string {
	return `
		SELECT repo || ' is stale: ' || coalesce(
			'it was last synced at ' || synced_at,
			'it was never synced as a whole' || coalesce(', and its data ends at ' || data_until, ''))
		FROM repos
		WHERE ` + f.InRepos() + ` AND coalesce(
		    synced_at < min(` + Quote(p.To()) + `, strftime('%Y-%m-%dT%H:%M:%SZ', 'now', '-1 day')), true)`
}
