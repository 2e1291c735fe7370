package read

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/backport"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/rows"
	"github.com/prarchive/prarchive/store/story"
)

// Code is some code of which the story is wanted, with what git has shown of it.
type Code struct {
	Repo  string
	Names []string // those of its file or folder, the present one first
	// Commits have changed it, the newest first. With nil, the archive's own lists of files are used.
	Commits []Change
	Lines   *Lines // nil for a whole file
	Limit   int    // for each list; 0 for all
}

// Why is the story behind some code. Its JSON is the output of why --json.
type Why struct {
	Changes  []Change     `json:"changes"`
	Threads  []CodeThread `json:"threads"`
	Attempts []Attempt    `json:"attempts"`
	// Older are the changes past the limit that wrote some of the lines. They are not described.
	Older  []Change `json:"-"`
	Totals struct {
		Changes  int `json:"changes"`
		Threads  int `json:"threads"`
		Attempts int `json:"attempts"`
	} `json:"totals"` // without the limit
}

// Change is a landing, or a commit that no archived pull request brought.
type Change struct {
	Repo       string             `json:"repo"`
	Number     *int               `json:"number"`
	SHA        string             `json:"sha"`
	URL        string             `json:"url"`
	Title      string             `json:"title"`
	Purpose    string             `json:"purpose"` // the start of its description or its message
	Author     string             `json:"author"`
	At         model.Time         `json:"landed_at"`
	Lines      int                `json:"lines,omitzero"` // how many of the lines are as it left them
	Direct     bool               `json:"direct_push"`    // the archived branch shows that no pull request brought it
	Verdict    string             `json:"verdict,omitzero"`
	ApprovedBy []string           `json:"approved_by"`
	ReleasedIn string             `json:"released_in,omitzero"`
	Reverted   bool               `json:"reverted"`
	Closes     []story.Issue      `json:"closes"`
	Backports  []backport.Outcome `json:"backports"`
	Hunks      string             `json:"-"` // what it did to the lines, if git has shown that
}

// Ref has no number for a bare commit.
func (ch Change) Ref() model.Ref { return model.Ref{Repo: ch.Repo, Number: *cmp.Or(ch.Number, new(0))} }

// whyQuery is one question.
type whyQuery struct {
	Code
	conn *db.Conn
	host string
}

// Why tells the story of some code. It leaves out what was deleted, edited away or pushed away.
func (a *Archive) Why(ctx context.Context, code Code) (Why, error) {
	return store.Ask(ctx, a.Reader, func(c *db.Conn) (w Why, err error) {
		q := whyQuery{Code: code, conn: c}
		if q.host, err = rows.Host(c); err != nil {
			return w, err
		}
		if q.Names, err = formerPaths(c, q.Repo, q.Names); err != nil {
			return w, err
		}
		if w.Changes, err = q.changes(); err != nil {
			return w, err
		}
		if err := q.addEarlierLines(w.Changes); err != nil {
			return w, err
		}
		w.Older = slices.DeleteFunc(slices.Clone(w.Changes[len(first(w.Changes, q.Limit)):]),
			func(ch Change) bool { return ch.Lines == 0 })
		w.Changes, w.Totals.Changes = first(w.Changes, q.Limit), len(w.Changes)
		for i := range w.Changes {
			if err := q.describe(&w.Changes[i]); err != nil {
				return w, err
			}
		}
		if w.Threads, w.Totals.Threads, err = q.threads(); err != nil {
			return w, err
		}
		w.Attempts, w.Totals.Attempts, err = q.attempts()
		return w, err
	})
}

func first[T any](all []T, limit int) []T { return all[:min(len(all), cmp.Or(limit, len(all)))] }

// formerPaths adds the names that a file had before a pull request renamed it.
func formerPaths(c *db.Conn, repo string, paths []string) ([]string, error) {
	return db.All(c, `
		WITH RECURSIVE names (name) AS (
			SELECT value FROM json_each(?2)
			UNION SELECT old_path FROM names CROSS JOIN _patches ON path = name CROSS JOIN _pulls USING (repo, number)
			WHERE (?1 = '' OR +repo = ?1) AND old_path IS NOT NULL AND landed_how IS NOT NULL)
		SELECT name FROM names`, db.Args{repo, db.JSON(&paths)}, db.One[string])
}

// under joins a table with a column path to the files or folders that the JSON list ?2 names.
const under = `(SELECT value FROM json_each(?2)) AS name CROSS JOIN %s ON path >= name.value
	AND path < name.value || '0'
	AND (path = name.value OR path > name.value || '/')`

// touching is a query for the pull requests of the repository ?1 that change those.
// A pull request's patch is used where there is one, since GitHub lists at most 3,000 files.
var touching = `
	SELECT number FROM ` + fmt.Sprintf(under, "_patches") + ` WHERE +repo = ?1
	UNION SELECT number FROM _files AS f
	WHERE repo = ?1 AND EXISTS (SELECT 1 FROM json_each(?2) WHERE value = f.path OR instr(f.path, value || '/') = 1)
	  AND NOT EXISTS (SELECT 1 FROM _patches WHERE repo = ?1 AND number = f.number)`

func (q whyQuery) params(more ...any) db.Args {
	return append(db.Args{q.Repo, db.JSON(&q.Names)}, more...)
}

// changes joins the commits that one pull request has brought.
func (q whyQuery) changes() (all []Change, err error) {
	if q.Commits == nil {
		return db.All(q.conn, `
			SELECT repo, number, landed_sha FROM _pulls
			WHERE repo = ?1 AND number IN (`+touching+
			`) AND landed_how IS NOT NULL ORDER BY landed_at DESC, number DESC`,
			q.params(), func(ch *Change) db.Args { return db.Args{&ch.Repo, &ch.Number, db.Optional(&ch.SHA)} })
	}
	places := map[int]int{}
	for _, ch := range q.Commits {
		ch.Repo = q.Repo
		var number int
		err := q.conn.Get(`
			SELECT number, rank = 2 FROM (
				SELECT iif(number IS NULL, 2, 1) AS rank, number, NULL AS at FROM _branch_commits
				WHERE repo = ?1 AND sha = coalesce((SELECT via FROM _commits WHERE repo = ?1 AND sha = ?2), ?2)
				UNION ALL SELECT 3, number, landed_at FROM _pulls WHERE landed_sha = ?2 AND +repo = ?1
				UNION ALL SELECT 4, number, landed_at FROM _items AS i CROSS JOIN _pulls USING (repo, number)
				WHERE kind IN ('committed', 'merged') AND subject = ?2 AND +i.repo = ?1 AND landed_how IS NOT NULL)
			ORDER BY rank, at`, db.Args{q.Repo, ch.SHA}, db.Optional(&number), &ch.Direct)
		if err != nil {
			return nil, err
		}
		if i, seen := places[number]; seen {
			all[i].Lines += ch.Lines
			continue
		}
		if number != 0 {
			ch.Number, places[number] = &number, len(all)
		}
		all = append(all, ch)
	}
	return all, nil
}

// describe prefers the archive's words to git's, since they have passed through forget.
func (q whyQuery) describe(ch *Change) (err error) {
	var text string
	if ch.Number == nil {
		ch.URL = model.CommitURL(q.host, q.Repo, ch.SHA)
		var archived bool
		err := q.conn.Get(`
			SELECT true, message, author_name, released_in,
			       EXISTS (SELECT 1 FROM _reverts WHERE reverted_sha = ?2 AND standing)
			FROM _commits WHERE repo = ?1 AND sha = ?2`, db.Args{q.Repo, ch.SHA},
			&archived, db.Optional(&text), db.Optional(&ch.Author), db.Optional(&ch.ReleasedIn), &ch.Reverted)
		if archived {
			ch.Title, text, _ = strings.Cut(text, "\n")
			ch.Purpose = Gist(text)
		}
		return err
	}
	ch.Title, ch.Author, ch.URL = "", "", q.pullURL(*ch.Number, "")
	// A description that is empty leaves it to the first commit to say what the change is for.
	err = q.conn.Get(`
		SELECT iif(gone_at IS NULL, title, NULL), iif(gone_at IS NULL, coalesce(nullif(body, ''), (
		           SELECT substr(body, instr(body || char(10), char(10))) FROM _items
		           WHERE repo = ?1 AND number = ?2 AND kind = 'committed' AND gone_ms IS NULL ORDER BY seq)), NULL),
		       coalesce(author, 'ghost'), landed_at, released_in, reverted, landed_verdict,
		       (SELECT json_group_array(DISTINCT approver) FROM _approvals
		        WHERE repo = ?1 AND number = ?2 AND bearing = 'covers' AND approver IS NOT NULL)
		FROM prs AS p WHERE repo = ?1 AND number = ?2`, db.Args{q.Repo, *ch.Number},
		db.Optional(&ch.Title), db.Optional(&text), &ch.Author, db.Optional(&ch.At), db.Optional(&ch.ReleasedIn),
		&ch.Reverted, db.Optional(&ch.Verdict), db.JSON(&ch.ApprovedBy))
	if err != nil {
		return err
	}
	ch.Purpose = Gist(text)
	if ch.Closes, err = closedIssues(q.conn, q.host, ch.Ref()); err != nil {
		return err
	}
	for i, one := range ch.Closes {
		ch.Closes[i] = one.WithoutHistory()
		ch.Closes[i].Body = Gist(ch.Closes[i].Body)
	}
	ch.Backports, err = backport.Around(q.conn, ch.Ref())
	return err
}

func (q whyQuery) pullURL(number int, anchor string) string {
	return model.Ref{Repo: q.Repo, Number: number}.PullURL(q.host, anchor)
}

// CloneOf finds the repository of a clone, as rows.Whose does. It also gives the first of the commits that is on an
// archived branch of it, if any.
func (a *Archive) CloneOf(ctx context.Context, names, hashes []string) (repo model.Repo, commit string, err error) {
	commit, err = store.Ask(ctx, a.Reader, func(c *db.Conn) (commit string, err error) {
		if repo, err = rows.Whose(c, names, hashes); err != nil {
			return "", err
		}
		err = c.Get(`
			SELECT sha FROM json_each(?2) CROSS JOIN _branch_commits ON repo = ?1 AND sha = value
			WHERE gone_ms IS NULL ORDER BY key`, db.Args{repo.Name, db.JSON(&hashes)}, &commit)
		return commit, err
	})
	return repo, commit, err
}

// FilesCalled lists the paths in a repository's pull requests that are a name, or end in it.
func (a *Archive) FilesCalled(ctx context.Context, repo, name string) ([]string, error) {
	return store.Ask(ctx, a.Reader, func(c *db.Conn) ([]string, error) { return filesCalled(c, repo, name) })
}

func filesCalled(c *db.Conn, repo, name string) ([]string, error) {
	paths, err := db.All(c, `
		SELECT DISTINCT iif(instr(path || '/', ?2 || '/') = 1, ?2, path)
		FROM (SELECT repo, path FROM _files UNION ALL SELECT repo, path FROM _patches
		      UNION ALL SELECT repo, path FROM _items WHERE kind = 'review_comment')
		WHERE (?1 = '' OR repo = ?1)
		  AND (instr(path || '/', ?2 || '/') = 1 OR substr(path, -length(?2) - 1) = '/' || ?2)
		ORDER BY 1`, db.Args{repo, name}, db.One[string])
	if slices.Contains(paths, name) {
		return []string{name}, err
	}
	return paths, err
}
