package store

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/direct"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/pattern"
)

// pullTables hold rows by repo and number; repoTables by repo alone.
var (
	pullTables = []string{"_pulls", "_labels", "_files", "_items", "_revisions", "_pull_gaps", "_due", "_spans"}
	repoTables = []string{"_repos", "_repo_gaps"}
)

var (
	repoName = pattern.Of(`^\w[\w.-]*/\.*[\w-][\w.-]*(~-?\d+)?$`)
	hostName = pattern.Of(`^[\w.:\[\]-]*$`)
)

type repoRow struct {
	id      int64
	name    string
	namedAt model.Instant
	former  []string
}

func repoWhere(s *session, condition string, param any) (r repoRow, err error) {
	err = s.get(`SELECT id, repo, named_at, former_names FROM _repos WHERE `+condition, args{param}, &r.id, &r.name, &r.namedAt, fromJSON(&r.former))
	return r, err
}

// repoNamed finds the repository that has a name, or else the last to have had it.
func repoNamed(s *session, name string) (repoRow, error) {
	return repoWhere(s, `repo = ?1 OR EXISTS (SELECT 1 FROM json_each(former_names) WHERE value = ?1 COLLATE NOCASE)
		ORDER BY repo = ?1 DESC, named_at DESC`, name)
}

func requireRepo(s *session, name string) (model.Repo, error) {
	r, err := repoNamed(s, name)
	if err != nil {
		return model.Repo{}, err
	}
	if r.id == 0 {
		return model.Repo{}, fmt.Errorf("%s is %w. `prarchive status` lists what is, and `prarchive sync %s` adds it", name, ErrNotFound, name)
	}
	host, err := s.setting("host")
	return model.Repo{ID: r.id, Name: r.name, Host: host}, err
}

// Repo finds a repository by its current or a former name.
func (a *Archive) Repo(ctx context.Context, name string) (model.Repo, error) {
	return read(ctx, a, func(s *session) (model.Repo, error) { return requireRepo(s, name) })
}

// Host is the GitHub whose data the archive holds, or "" while it holds none.
func (w *Writer) Host() (string, error) { return w.session.setting("host") }

// AddRepo records that GitHub has just shown a repository under this name, following any rename.
func (w *Writer) AddRepo(ctx context.Context, seen model.Repo, at model.Instant) (repo model.Repo, err error) {
	err = w.write(ctx, func(s *session) error {
		repo, err = w.resolveRepo(s, seen, at, true)
		return err
	})
	return repo, err
}

// resolveRepo gives the archive's id and name for a repository that a source showed at some moment.
func (w *Writer) resolveRepo(s *session, seen model.Repo, at model.Instant, live bool) (model.Repo, error) {
	if held, err := heldAsSeen(s, seen, at); err != nil || held {
		return seen, err
	}
	// Names end up in paths and addresses, and a file can claim any.
	if !repoName().MatchString(seen.Name) || !hostName().MatchString(seen.Host) {
		return seen, fmt.Errorf("%q on %q is no name of a GitHub repository", seen.Name, seen.Host)
	}
	if err := checkHost(s, seen); err != nil {
		return seen, err
	}
	r, err := w.identify(s, seen)
	if err != nil {
		return seen, err
	}
	newer := live || at > r.namedAt
	switch {
	case r.id == 0:
		r, err = addRepo(s, seen, at, live)
	case r.name == seen.Name:
		// Named afresh at most daily, to spare a write with every pull request.
		if at > r.namedAt+day {
			err = s.exec(`UPDATE _repos SET named_at = ? WHERE id = ?`, at, r.id)
		}
	case newer && seen.ID > 0:
		var name string
		if name, err = claimName(s, seen, at, live); err == nil {
			r.namedAt = at
			err = r.rename(s, name)
		}
	default:
		err = r.remember(s, seen.Name)
	}
	return model.Repo{ID: r.id, Name: r.name, Host: seen.Host}, err
}

const day = model.Instant(24 * 60 * 60 * 1000)

// heldAsSeen is the quick answer for every pull request of a sync.
func heldAsSeen(s *session, seen model.Repo, at model.Instant) (held bool, err error) {
	err = s.scan(`
		SELECT 1 FROM _repos, _settings
		WHERE id = ? AND repo = ? COLLATE BINARY AND named_at >= ? AND name = 'host' AND value = ?`,
		args{seen.ID, seen.Name, at - day, seen.Host}, func([]direct.Cell) error { held = true; return nil })
	return held, err
}

func checkHost(s *session, seen model.Repo) error {
	host, err := s.setting("host")
	switch {
	case err != nil || seen.Host == "" || strings.EqualFold(host, seen.Host):
		return err
	case host == "":
		return s.setSetting("host", strings.ToLower(seen.Host))
	}
	return fmt.Errorf("%w: this one holds %s, and %s is on %s. Give that host an archive of its own with --db", ErrOtherHost, host, seen.Name, seen.Host)
}

func (w *Writer) identify(s *session, seen model.Repo) (repoRow, error) {
	if seen.ID <= 0 {
		return repoNamed(s, seen.Name)
	}
	r, err := repoWhere(s, `id = ?`, seen.ID)
	if err != nil || r.id != 0 {
		return r, err
	}
	if r, err = repoWhere(s, `repo = ? AND id < 0`, seen.Name); err != nil || r.id == 0 {
		return r, err
	}
	// Until now it was known only by name.
	for _, update := range []string{`UPDATE _repos SET id = ? WHERE repo = ?`, `UPDATE _items SET repo_id = ? WHERE repo = ?`, `UPDATE _tombstones SET repo_id = ? WHERE repo = ? AND repo_id < 0`} {
		if err := s.exec(update, seen.ID, r.name); err != nil {
			return r, err
		}
	}
	r.id = seen.ID
	w.tombstones, err = loadTombstones(s)
	return r, err
}

func addRepo(s *session, seen model.Repo, at model.Instant, live bool) (repoRow, error) {
	if seen.ID <= 0 {
		hash := fnv.New32a()
		hash.Write([]byte(strings.ToLower(seen.Name)))
		seen.ID = -1 - int64(hash.Sum32())
	}
	name, err := claimName(s, seen, at, live)
	if err != nil {
		return repoRow{}, err
	}
	r := repoRow{id: seen.ID, name: name, namedAt: at}
	if err := s.exec(`INSERT INTO _repos (id, repo, named_at) VALUES (?, ?, ?)`, r.id, r.name, at); err != nil {
		return r, err
	}
	err = r.remember(s, seen.Name)
	return r, err
}

// claimName settles a name that two repositories have had. The later keeps it; the other becomes owner/name~id.
func claimName(s *session, seen model.Repo, at model.Instant, live bool) (string, error) {
	holder, err := repoWhere(s, `repo = ?`, seen.Name)
	switch {
	case err != nil || holder.id == 0 || holder.id == seen.ID:
		return seen.Name, err
	case !live && at <= holder.namedAt:
		return fmt.Sprintf("%s~%d", seen.Name, seen.ID), nil
	}
	if err := holder.rename(s, fmt.Sprintf("%s~%d", holder.name, holder.id)); err != nil {
		return "", err
	}
	return seen.Name, setRepoGap(s, holder.name, model.GapUnavailable, "another repository has taken its name; sync it under its new name, if it has one")
}

func (r *repoRow) rename(s *session, name string) error {
	old := r.name
	for _, table := range slices.Concat(repoTables, pullTables) {
		if err := s.exec(`UPDATE `+table+` SET repo = ? WHERE repo = ?`, name, old); err != nil {
			return err
		}
	}
	r.name = name
	return errors.Join(s.unsettle(), r.remember(s, old))
}

// remember adds a former name.
func (r *repoRow) remember(s *session, name string) error {
	r.former = slices.DeleteFunc(append(r.former, name), func(former string) bool {
		return strings.EqualFold(former, r.name) || strings.Contains(former, "~")
	})
	r.former = distinct(r.former, strings.ToLower)
	return s.exec(`UPDATE _repos SET named_at = ?, former_names = nullif(?, '') WHERE id = ?`, r.namedAt, encodeJSON(&r.former), r.id)
}

func setRepoGap(s *session, repo string, reason model.GapReason, detail string) error {
	return s.exec(`INSERT OR REPLACE INTO _repo_gaps VALUES (?, ?, ?)`, repo, reason, model.CleanText(detail))
}

// RepoNames lists the repositories' current names.
func (a *Archive) RepoNames(ctx context.Context) ([]string, error) {
	return read(ctx, a, func(s *session) ([]string, error) {
		return all(s, `SELECT repo FROM _repos ORDER BY repo`, nil, single[string])
	})
}
