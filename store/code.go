package store

import (
	"cmp"
	"context"
	"slices"

	"github.com/prarchive/prarchive/store/internal/code"
	"github.com/prarchive/prarchive/store/internal/db"
	"github.com/prarchive/prarchive/store/internal/derive"
	"github.com/prarchive/prarchive/store/internal/index"
	"github.com/prarchive/prarchive/store/internal/repos"
	"github.com/prarchive/prarchive/store/internal/rows"
	"github.com/prarchive/prarchive/store/model"
)

// CodeWants lists what is still to be read from git about a repository's pull requests, or about one if number is not 0.
// What could not be had is wanted again if it was last tried before some time.
func (w *Writer) CodeWants(repo model.Repo, number int, retryBefore model.Time) ([]model.CodeWant, error) {
	return code.Wants(w.conn, repo.Name, number, retryBefore)
}

// SaveCode adds to what is known of a pull request's code. It does nothing if the archive does not have that.
func (w *Writer) SaveCode(ctx context.Context, repo model.Repo, number int, read model.PullCode) error {
	return w.write(ctx, func(c *db.Conn) error { return w.putCode(c, repo, number, read) })
}

func (w *Writer) putCode(c *db.Conn, repo model.Repo, number int, read model.PullCode) error {
	known, err := w.Known(repo, number)
	if err != nil || !known.Archived {
		return err
	}
	if err := code.Put(c, model.Ref{Repo: repo.Name, Number: number}, read); err != nil {
		return err
	}
	texts, err := code.ForgetPull(c, repo, number, w.tombstones, true)
	if err := cmp.Or(err, markErased(c, texts)); err != nil {
		return err
	}
	// Only two heads with the same change can alter what is derived.
	if slices.ContainsFunc(read.Interdiffs, func(d model.Interdiff) bool { return d.Same }) {
		return deriveOne(c, repo, number)
	}
	return index.MarkChanged(c, repo.Name)
}

// markErased has the file rewritten if texts that had just come in were taken out again.
func markErased(c *db.Conn, texts int) error {
	if texts == 0 {
		return nil
	}
	return c.SetSetting(eraseSetting, "yes")
}

func deriveOne(c *db.Conn, repo model.Repo, number int) error {
	stored, err := rows.Load(c, repo, number)
	if err != nil {
		return err
	}
	return stored.WriteDerived(c, stored.Record.Ref(), derive.From(stored.Record))
}

// BranchState is what a sync needs in order to bring a repository's branches up to date.
type BranchState struct {
	Default  string            // the branch that was the default one
	Tips     map[string]string // of the archived branches, by name
	LandedOn []string          // the branches that pull requests have landed on
	ReadAt   model.Instant     // the last read of any of them
}

// BranchState says how far a repository's branches are archived.
func (w *Writer) BranchState(repo model.Repo) (s BranchState, err error) {
	if s.LandedOn, err = db.All(w.conn, `SELECT DISTINCT base_ref FROM _pulls WHERE repo = ? AND landed_how IS NOT NULL AND base_ref <> '' ORDER BY 1`, db.Args{repo.Name}, db.One[string]); err != nil {
		return s, err
	}
	tips, err := code.Tips(w.conn, repo.Name)
	s.Tips = map[string]string{}
	for _, t := range tips {
		if s.Tips[t.Name], s.ReadAt = t.Tip, max(s.ReadAt, t.ReadAt); t.Default {
			s.Default = t.Name
		}
	}
	return s, err
}

// HasCommit reports whether a commit is archived. With onLine it must be so as part of a first-parent history.
func (w *Writer) HasCommit(repo model.Repo, sha string, onLine bool) (has bool, err error) {
	err = w.conn.Get(`SELECT via = sha OR NOT ? FROM _commits WHERE repo = ? AND sha = ?`, db.Args{onLine, repo.Name, sha}, &has)
	return has, err
}

// SaveCommits adds commits, and the releases of commits that are archived by then.
func (w *Writer) SaveCommits(ctx context.Context, repo model.Repo, commits []model.Commit, releases []model.Release) error {
	return w.write(ctx, func(c *db.Conn) error {
		for _, commit := range commits {
			if err := code.PutCommit(c, repo.Name, commit); err != nil {
				return err
			}
		}
		for _, release := range releases {
			if err := code.PutRelease(c, repo.Name, release); err != nil {
				return err
			}
		}
		return index.MarkChanged(c, repo.Name)
	})
}

// SaveBranch stores a read of a branch, after its commits. If formerName is given, the branch has been renamed.
func (w *Writer) SaveBranch(ctx context.Context, repo model.Repo, b model.Branch, formerName string) error {
	return w.write(ctx, func(c *db.Conn) error {
		if err := code.RenameBranch(c, repo.Name, formerName, b.Name); err != nil {
			return err
		}
		if err := code.PutBranch(c, repo.Name, b); err != nil {
			return err
		}
		return index.MarkChanged(c, repo.Name)
	})
}

// tieBranches works out again what follows from the branches of each repository that has changed.
func (w *Writer) tieBranches(c *db.Conn) error {
	names, err := index.Changed(c)
	for i := 0; i < len(names) && err == nil; i++ {
		err = w.tie(c, names[i])
	}
	return err
}

func (w *Writer) tie(c *db.Conn, name string) error {
	named, history, err := readHistory(c, name, w.tombstones)
	if err != nil {
		return err
	}
	landed, err := history.Write()
	if err != nil {
		return err
	}
	for _, number := range landed {
		if err := deriveOne(c, named.Repo, number); err != nil {
			return err
		}
	}
	texts, err := code.ForgetCommits(c, named, w.tombstones, true)
	return cmp.Or(err, markErased(c, texts), code.Ship(c, name))
}

// readHistory also gives a record with the repository's names.
func readHistory(c *db.Conn, name string, tombstones *model.Tombstones) (*model.Record, *code.History, error) {
	repo, err := repos.Require(c, name)
	if err != nil {
		return nil, nil, err
	}
	named := &model.Record{Repo: repo}
	if err := rows.AddContext(c, named); err != nil {
		return nil, nil, err
	}
	history, err := code.Read(c, named, func(number int) bool { return tombstones.Whole(repo, number) })
	return named, history, err
}

// DefaultTip gives the last archived commit of a repository's default branch, or "".
func (a *Archive) DefaultTip(ctx context.Context, repo string) (string, error) {
	return read(ctx, a, func(c *db.Conn) (tip string, err error) {
		err = c.Get(`SELECT tip FROM _branches WHERE repo = ? AND is_default`, db.Args{repo}, &tip)
		return tip, err
	})
}
