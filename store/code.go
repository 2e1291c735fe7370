package store

import (
	"context"

	"github.com/prarchive/prarchive/store/branch"
	"github.com/prarchive/prarchive/store/code"
	"github.com/prarchive/prarchive/store/dataset"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/rows"
)

// SaveCode adds to what is known of a pull request's code. It does nothing if the archive does not have that.
func (w *Writer) SaveCode(ctx context.Context, repo model.Repo, number int, read model.PullCode) error {
	return w.write(ctx, func(c *db.Conn) error {
		known, err := w.State.Known(repo, number)
		if err != nil || !known.Archived {
			return err
		}
		if err := code.Put(c, model.Ref{Repo: repo.Name, Number: number}, read); err != nil {
			return err
		}
		return w.settle(c, repo, number, code.Bears(read))
	})
}

// settle runs after data has been added beside a pull request's record. It removes whatever of that is forgotten, and
// with derive it derives the pull request again.
func (w *Writer) settle(c *db.Conn, repo model.Repo, number int, derive bool) error {
	texts, err := dataset.ForgetPull(c, repo, number, w.tombstones, true)
	if err != nil {
		return err
	}
	if err := markErased(c, texts); err != nil {
		return err
	}
	if derive {
		return deriveOne(c, repo, number)
	}
	return rows.MarkChanged(c, repo.Name)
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
	return stored.Rederive(c)
}

// SaveCommits adds commits, and the releases of commits that are archived by then.
func (w *Writer) SaveCommits(
	ctx context.Context, repo model.Repo, commits []model.Commit, releases []model.Release,
) error {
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
		return rows.MarkChanged(c, repo.Name)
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
		return rows.MarkChanged(c, repo.Name)
	})
}

// SaveTags notes where a repository's tags are, and gives those that are releases.
func (w *Writer) SaveTags(
	ctx context.Context, repo model.Repo, tags []model.Release,
) (fixed []model.Release, err error) {
	err = w.write(ctx, func(c *db.Conn) (err error) {
		if fixed, err = code.PutTags(c, repo.Name, tags); err != nil {
			return err
		}
		return rows.MarkChanged(c, repo.Name)
	})
	return fixed, err
}

// FindingWants lists what git still has to show about a repository's landings. It ties the branches first, since they
// show some landings, and it notes those commits that are not on their branch.
func (w *Writer) FindingWants(ctx context.Context, repo model.Repo, tie bool) (wants []model.FindingWant, err error) {
	err = w.write(ctx, func(c *db.Conn) error {
		// Once a commit is ruled out, an earlier one that names the pull request takes its place.
		for {
			numbers, err := code.RuleOutLandings(c, repo.Name)
			if err != nil {
				return err
			}
			if err := deriveSome(c, repo, numbers); err != nil {
				return err
			}
			if len(numbers) == 0 {
				break
			}
			tie = true
		}
		if tie {
			if err := w.tie(c, repo.Name); err != nil {
				return err
			}
		}
		wants, err = code.FindingWants(c, repo.Name)
		return err
	})
	return wants, err
}

// tieBranches works out again what follows from the branches of each repository that has changed.
func (w *Writer) tieBranches(c *db.Conn) error {
	names, err := rows.ChangedRepos(c)
	for i := 0; i < len(names) && err == nil; i++ {
		err = w.tie(c, names[i])
	}
	return err
}

func (w *Writer) tie(c *db.Conn, name string) error {
	tips, err := code.Tips(c, name)
	if err != nil {
		return err
	}
	if len(tips) == 0 {
		return branch.Tie(c, name)
	}
	named, history, err := readHistory(c, name, w.tombstones)
	if err != nil {
		return err
	}
	landed, err := history.Write()
	if err != nil {
		return err
	}
	if err := deriveSome(c, named.Repo, landed); err != nil {
		return err
	}
	texts, err := dataset.ForgetRepo(c, named, w.tombstones, true)
	if err != nil {
		return err
	}
	if err := markErased(c, texts); err != nil {
		return err
	}
	return branch.Tie(c, name)
}

// shipChanged comes after the backports and the reverts, on which releases depend.
func shipChanged(c *db.Conn) error {
	names, err := rows.ChangedRepos(c)
	for i := 0; i < len(names) && err == nil; i++ {
		var tips []model.Branch
		if tips, err = code.Tips(c, names[i]); len(tips) > 0 {
			err = code.Ship(c, names[i])
		}
	}
	return err
}

// readHistory also gives a record with the repository's names.
func readHistory(c *db.Conn, name string, tombstones *model.Tombstones) (*model.Record, *code.History, error) {
	repo, err := rows.RequireRepo(c, name)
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
