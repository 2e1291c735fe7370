package rows

import (
	"github.com/prarchive/prarchive/store/db"
)

// The search index and the reverts cost too much to update with each pull request, so a write only marks them as
// outdated. The writer updates them now and then, and when it closes. After a crash the next writer finds the mark.

const outdatedSetting = "indexes outdated"

// SearchedKinds lists, for use in SQL, the kinds of item whose bodies are searched.
// The triggers on _items have the same list.
const SearchedKinds = `('commented', 'reviewed', 'review_comment', 'committed', 'commit_commented', 'review_dismissed')`

// MarkOutdated notes that pull requests have changed.
func MarkOutdated(c *db.Conn) error { return c.SetSetting(outdatedSetting, "yes") }

const changedSetting = "changed "

// MarkChanged is MarkOutdated for a change in one repository.
// If that has branches or pushes, they have to be tied to its pull requests again.
func MarkChanged(c *db.Conn, repo string) error {
	err := c.Exec(`
		INSERT OR IGNORE INTO _settings SELECT ?1 || ?2, ?2
		WHERE EXISTS (SELECT 1 FROM _branches WHERE repo = ?2) OR EXISTS (SELECT 1 FROM _activity WHERE repo = ?2)`,
		changedSetting, repo)
	if err != nil {
		return err
	}
	return MarkOutdated(c)
}

// ChangedRepos lists the repositories that have to be tied again, since MarkChanged was told of them.
func ChangedRepos(c *db.Conn) ([]string, error) { return marked(c, changedSetting) }

func marked(c *db.Conn, setting string) ([]string, error) {
	return db.All(c, `SELECT repo FROM _repos WHERE repo IN (SELECT value FROM _settings WHERE name = ? || value)`,
		db.Args{setting}, db.One[string])
}

const renamedSetting = "renamed "

// MarkRenamed notes that a repository has a new name, or a new former one. What its texts refer to depends on those,
// so its pull requests have to be derived again before the next Update.
func MarkRenamed(c *db.Conn, name string) error {
	if err := c.SetSetting(renamedSetting+name, name); err != nil {
		return err
	}
	return MarkOutdated(c)
}

// RenamedRepos lists the repositories that MarkRenamed was told of since the last Update.
func RenamedRepos(c *db.Conn) ([]string, error) { return marked(c, renamedSetting) }

// Outdated reports whether there is anything to Update.
func Outdated(c *db.Conn) (bool, error) {
	mark, err := c.Setting(outdatedSetting)
	return mark != "", err
}

// UpdateSearch brings the search index up to date, and takes the marks away.
// The caller has dealt with the reverts and the branches.
func UpdateSearch(c *db.Conn) error {
	if err := AddNewTexts(c); err != nil {
		return err
	}
	err := c.Exec(`DELETE FROM _settings WHERE name IN (? || value, ? || value)`, renamedSetting, changedSetting)
	if err != nil {
		return err
	}
	return c.SetSetting(outdatedSetting, "")
}

// searched is a query for the rowids that the search index should have.
const searched = `
	SELECT id FROM _pulls
	UNION ALL SELECT (1 << 40) + id FROM _items WHERE kind IN ` + SearchedKinds + ` AND body <> ''
	UNION ALL SELECT (2 << 40) + id FROM _revisions
	UNION ALL SELECT (3 << 40) + id FROM _issues`

// SearchFaults counts the texts that the search index lacks, and the entries that it has for no text.
func SearchFaults(c *db.Conn) (count int, err error) {
	err = c.Get(`
		SELECT (SELECT count(*) FROM (`+searched+` EXCEPT SELECT rowid FROM _search))
		     + (SELECT count(*) FROM _search WHERE rowid NOT IN (`+searched+`))`, nil, &count)
	return count, err
}

// ClearSearch empties the search index, so that the next Update fills it anew.
func ClearSearch(c *db.Conn) error {
	err := c.Script(`
		INSERT INTO _search (_search) VALUES ('delete-all');
		DELETE FROM _indexed;
		INSERT INTO _indexed VALUES (0, 0, 0);
		INSERT INTO _search (rowid, title, body) SELECT (3 << 40) + id, title, body FROM _issues`)
	if err != nil {
		return err
	}
	return MarkOutdated(c)
}

// AddNewTexts adds to the search index the rows that came since its last call. Triggers keep the older rows up to date.
// A text's rowid in the index is the id of its row, plus 2^40 times 1 for an item, 2 for a revision and 3 for an
// issue. Triggers alone add those of issues.
func AddNewTexts(c *db.Conn) error {
	// The two options let FTS5 collect more in memory before it writes, and merge what it wrote less often.
	return c.Script(`
		INSERT INTO _search (_search, rank) VALUES ('hashsize', 8 << 20), ('automerge', 8);

		INSERT INTO _search (rowid, title, body)
		SELECT id, title, body FROM _pulls WHERE id > (SELECT pulls FROM _indexed)
		UNION ALL
		SELECT (1 << 40) + id, NULL, body FROM _items
		WHERE id > (SELECT items FROM _indexed) AND kind IN ` + SearchedKinds + ` AND body <> ''
		UNION ALL
		SELECT (2 << 40) + id, iif(title_only, subject, NULL), body FROM _revisions
		WHERE id > (SELECT revisions FROM _indexed);

		UPDATE _indexed SET
			pulls = coalesce((SELECT max(id) FROM _pulls), 0),
			items = coalesce((SELECT max(id) FROM _items), 0),
			revisions = coalesce((SELECT max(id) FROM _revisions), 0)`)
}
