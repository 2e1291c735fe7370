package rows

import (
	"errors"
	"fmt"
	"hash/fnv"
	"regexp"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/dataset"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

// ErrOtherHost means that a repository is on another GitHub than the archive's.
var ErrOtherHost = errors.New("an archive holds one GitHub")

var (
	validName = regexp.MustCompile(`^\w[\w.-]*/\.*[\w-][\w.-]*(~-?\d+)?$`)
	validHost = regexp.MustCompile(`^[\w.:\[\]-]*$`)
)

const day = model.Instant(24 * 60 * 60 * 1000)

// ResolveRepo gives the archive's id and name for a repository that a source showed at some moment. It adds a new
// repository, and follows a rename. Live means that GitHub showed it just now, so its name is the current one.
func ResolveRepo(c *db.Conn, seen model.Repo, at model.Instant, live bool) (model.Repo, error) {
	// Names end up in paths and addresses, and an imported file can claim any name.
	if !validName.MatchString(seen.Name) || !validHost.MatchString(seen.Host) {
		return seen, fmt.Errorf("%q on %q is no name of a GitHub repository", seen.Name, seen.Host)
	}
	if err := SetHost(c, seen); err != nil {
		return seen, err
	}
	r, err := identify(c, seen)
	if err != nil {
		return seen, err
	}
	switch {
	case r.ID == 0:
		r, err = addRepo(c, seen, at, live)
	case r.Name == seen.Name:
		// The time is moved at most once a day, to spare a write with every pull request.
		if at > r.NamedAt+day {
			err = c.Exec(`UPDATE _repos SET named_at = ? WHERE id = ?`, at, r.ID)
		}
	case (live || at > r.NamedAt) && seen.ID > 0:
		err = r.followRename(c, seen, at, live)
	default:
		err = r.AddFormerNames(c, seen.Name)
	}
	if err == nil {
		err = SetVisibility(c, r.ID, seen.Visibility, at, live)
	}
	return model.Repo{ID: r.ID, Name: r.Name, Host: seen.Host}, err
}

// SetHost notes which GitHub the archive holds, and refuses a repository that is on another.
func SetHost(c *db.Conn, seen model.Repo) error {
	host, err := Host(c)
	switch {
	case err != nil || seen.Host == "" || strings.EqualFold(host, seen.Host):
		return err
	case host == "":
		return c.SetSetting("host", strings.ToLower(seen.Host))
	}
	return fmt.Errorf("%w: this one holds %s, and %s is on %s. Give that host an archive of its own with --db",
		ErrOtherHost, host, seen.Name, seen.Host)
}

// identify finds a repository by its id. A repository that was so far known only by its name gets the id.
func identify(c *db.Conn, seen model.Repo) (Repo, error) {
	if seen.ID <= 0 {
		return RepoByName(c, seen.Name)
	}
	if r, err := RepoByID(c, seen.ID); err != nil || r.ID != 0 {
		return r, err
	}
	r, err := first(reposWhere(c, `repo = ? AND id < 0`, seen.Name))
	if err != nil || r.ID == 0 {
		return r, err
	}
	r.ID = seen.ID
	for _, update := range []string{
		`UPDATE _repos SET id = ? WHERE repo = ?`,
		`UPDATE _items SET repo_id = ? WHERE repo = ?`,
		`UPDATE _tombstones SET repo_id = ? WHERE repo = ? AND repo_id < 0`,
	} {
		if err := c.Exec(update, r.ID, r.Name); err != nil {
			return r, err
		}
	}
	return r, nil
}

func addRepo(c *db.Conn, seen model.Repo, at model.Instant, live bool) (Repo, error) {
	// The stand-in id comes from the name, so that two archives of the same pages agree on it.
	if seen.ID <= 0 {
		hash := fnv.New32a()
		hash.Write([]byte(strings.ToLower(seen.Name)))
		seen.ID = -1 - int64(hash.Sum32())
	}
	name, err := claimName(c, seen, at, live)
	if err != nil {
		return Repo{}, err
	}
	r := Repo{ID: seen.ID, Name: name, NamedAt: at}
	if err := c.Exec(`INSERT INTO _repos (id, repo, named_at) VALUES (?, ?, ?)`, r.ID, r.Name, at); err != nil {
		return Repo{}, err
	}
	err = r.AddFormerNames(c, seen.Name)
	return r, err
}

// claimName gives the name that a repository is to have in the archive. If two repositories have had one name,
// the later one keeps it, and the other becomes owner/name~id.
func claimName(c *db.Conn, seen model.Repo, at model.Instant, live bool) (string, error) {
	holder, err := first(reposWhere(c, `repo = ?`, seen.Name))
	switch {
	case err != nil || holder.ID == 0 || holder.ID == seen.ID:
		return seen.Name, err
	case !live && at <= holder.NamedAt:
		return fmt.Sprintf("%s~%d", seen.Name, seen.ID), nil
	}
	if err := holder.rename(c, fmt.Sprintf("%s~%d", holder.Name, holder.ID)); err != nil {
		return "", err
	}
	return seen.Name, SetRepoGap(c, holder.Name, model.GapUnavailable,
		"another repository has taken its name; sync it under its new name, if it has one")
}

func (r *Repo) followRename(c *db.Conn, seen model.Repo, at model.Instant, live bool) error {
	name, err := claimName(c, seen, at, live)
	if err != nil {
		return err
	}
	r.NamedAt = at
	return r.rename(c, name)
}

func (r *Repo) rename(c *db.Conn, name string) error {
	old := r.Name
	for _, table := range dataset.TablesOf(dataset.OfRepo, dataset.OfPull) {
		if err := c.Exec(`UPDATE `+table+` SET repo = ? WHERE repo = ?`, name, old); err != nil {
			return err
		}
	}
	if err := MarkRenamed(c, name); err != nil {
		return err
	}
	r.Name = name
	return r.AddFormerNames(c, old)
}

// AddFormerNames records other names that the repository has had. It passes over its current name and owner/name~id.
func (r *Repo) AddFormerNames(c *db.Conn, names ...string) error {
	before := len(r.Former)
	r.Former = slices.DeleteFunc(append(r.Former, names...), func(former string) bool {
		return strings.EqualFold(former, r.Name) || strings.Contains(former, "~")
	})
	slices.SortStableFunc(r.Former, func(a, b string) int {
		return strings.Compare(strings.ToLower(a), strings.ToLower(b))
	})
	r.Former = slices.CompactFunc(r.Former, strings.EqualFold)
	if len(r.Former) != before {
		if err := MarkRenamed(c, r.Name); err != nil {
			return err
		}
	}
	return c.Exec(`UPDATE _repos SET named_at = ?, former_names = ? WHERE id = ?`, r.NamedAt, db.JSON(&r.Former), r.ID)
}
