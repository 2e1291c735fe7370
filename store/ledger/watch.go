package ledger

import (
	"fmt"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/dataset"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

// These are temporary, so they belong to the writer's connection and never reach the file.
const watchTables = `
	CREATE TEMP TABLE written_pulls (
		repo TEXT COLLATE NOCASE, number INTEGER, covered BOOLEAN, PRIMARY KEY (repo, number, covered)) WITHOUT ROWID;
	CREATE TEMP TABLE written_parts (name TEXT, repo TEXT COLLATE NOCASE, PRIMARY KEY (name, repo)) WITHOUT ROWID;

	CREATE TEMP TRIGGER follow_rename AFTER UPDATE OF repo ON _repos BEGIN
		UPDATE _sealed SET repo = NEW.repo WHERE repo = OLD.repo;
		UPDATE OR REPLACE _touched SET repo = NEW.repo WHERE repo = OLD.repo;
		UPDATE _ledger SET repo = NEW.repo, sealed_as = coalesce(
			sealed_as, (SELECT OLD.repo FROM _runs WHERE id = run AND seal IS NOT NULL)) WHERE repo = OLD.repo;
		INSERT INTO written_pulls SELECT repo, number, false FROM _ledger WHERE repo = NEW.repo ON CONFLICT DO NOTHING;
	END;`

const forgetWritten = `DELETE FROM written_pulls; DELETE FROM written_parts`

// watch has every write to the tables of the datasets noted, whichever code makes it.
func (f form) watch(c *db.Conn) error {
	script := []string{watchTables}
	for _, t := range dataset.Tables {
		notes := f.notesOf(t)
		if notes == "" {
			continue
		}
		before, after := strings.ReplaceAll(notes, "ROW.", "OLD."), strings.ReplaceAll(notes, "ROW.", "NEW.")
		for _, on := range []struct{ event, work string }{
			{"INSERT", after}, {"UPDATE", before + after}, {"DELETE", before},
		} {
			const trigger = `CREATE TEMP TRIGGER watch%[1]s_%[2]s AFTER %[2]s ON %[1]s BEGIN %[3]s END;`
			script = append(script, fmt.Sprintf(trigger, t.Name, on.event, on.work))
		}
	}
	return c.Script(strings.Join(script, "\n"))
}

// notesOf gives the statements that note a write to the row ROW.
func (f form) notesOf(t dataset.Table) (statements string) {
	note := func(into, what string) { statements += "INSERT INTO " + into + " " + what + " ON CONFLICT DO NOTHING;" }
	isIt := func(c covered) bool { return c.Name == t.Name }
	part := slices.ContainsFunc(f.parts, isIt)
	switch {
	case part && t.Of == dataset.OfArchive:
		note("written_parts", "VALUES ('"+t.Name+"', '')")
	case part:
		note("written_parts", "VALUES ('"+t.Name+"', ROW.repo)")
	case t.Of == dataset.OfPull:
		note("written_pulls", fmt.Sprintf("VALUES (ROW.repo, ROW.number, %t)", slices.ContainsFunc(f.pulls, isIt)))
	}
	if t.ShownBy != "" {
		note("written_pulls", "SELECT repo, number, false FROM (SELECT NULL AS repo, NULL AS number UNION ALL "+
			t.ShownBy+") WHERE repo IS NOT NULL AND number IS NOT NULL")
	}
	return statements
}

// shownQueries gives a query for each view of pull requests that the file has. Each takes a repository and its numbers.
func shownQueries(c *db.Conn) ([]string, error) {
	names := slices.DeleteFunc(dataset.ViewNames(), func(name string) bool { return name == "ledger" })
	return db.All(c, `
		SELECT format('SELECT number, %Q, * FROM %s WHERE repo = ? AND number IN (SELECT value FROM json_each(?))',
		              value, value)
		FROM json_each(?) WHERE (SELECT count(*) FROM pragma_table_info(value) WHERE name IN ('repo', 'number')) = 2`,
		db.Args{db.JSON(&names)}, db.One[string])
}

// pullsPerQuery keeps memory flat.
const pullsPerQuery = 256

// eachShown hashes all that the views show of each of some pull requests. The hash is nil if they show nothing.
func eachShown(c *db.Conn, queries []string, refs []model.Ref, visit func(model.Ref, []byte) error) error {
	for len(refs) > 0 {
		var numbers []int
		repo := refs[0].Repo
		for ; len(refs) > 0 && refs[0].Repo == repo && len(numbers) < pullsPerQuery; refs = refs[1:] {
			numbers = append(numbers, refs[0].Number)
		}
		rows := map[any][]sum{}
		for _, query := range queries {
			err := eachRow(c, query, db.Args{repo, db.JSON(&numbers)}, func(values []any) {
				rows[values[0]] = append(rows[values[0]], sum(hash(nil, values...)))
			})
			if err != nil {
				return err
			}
		}
		for _, number := range numbers {
			var shown []byte
			if own := rows[int64(number)]; len(own) > 0 {
				shown = hash(own)
			}
			if err := visit(model.Ref{Repo: repo, Number: number}, shown); err != nil {
				return err
			}
		}
	}
	return nil
}
