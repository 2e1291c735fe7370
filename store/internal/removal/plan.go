package removal

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/prarchive/prarchive/store/internal/db"
	"github.com/prarchive/prarchive/store/internal/repos"
	"github.com/prarchive/prarchive/store/internal/rows"
	"github.com/prarchive/prarchive/store/model"
)

// NewPlan works out what a Request names. Forgetting something a second time is no error.
func NewPlan(c *db.Conn, r Request) (Plan, error) {
	host, err := repos.Host(c)
	if err != nil {
		return Plan{}, err
	}
	if host = cmp.Or(host, "github.com"); r.Host != "" && !strings.EqualFold(r.Host, host) {
		return Plan{}, fmt.Errorf("%w: this one holds %s, and the link is on %s. Nothing was removed", repos.ErrOtherHost, host, r.Host)
	}
	earlier, err := InForce(c)
	if err != nil {
		return Plan{}, err
	}
	plan, err := r.resolve(c)
	switch {
	case errors.Is(err, db.ErrNotFound) && slices.ContainsFunc(earlier, r.repeats):
		return Plan{repeated: true}, nil
	case err != nil:
		return Plan{}, err
	}
	return plan.complete(c)
}

// Adopt plans to forget what another archive has forgotten.
func Adopt(c *db.Conn, theirs []model.Tombstone) (Plan, error) {
	plan, err := Plan{Tombstones: theirs}.complete(c)
	if err != nil || plan.repeated {
		return plan, err
	}
	plan.Affected, err = refsWhere(c, `SELECT repo, number FROM _pulls ORDER BY repo, number`)
	return plan, err
}

func (p Plan) complete(c *db.Conn) (_ Plan, err error) {
	if p.inForce, err = underEveryName(c, p.Tombstones); err != nil {
		return p, err
	}
	p.Tombstones, err = notStored(c, p.Tombstones)
	p.repeated = len(p.Tombstones) == 0
	return p, err
}

// holdsTitle is true, in SQL, of an item that may hold the title of another pull request.
const holdsTitle = `(kind = 'cross_referenced' OR instr(detail, '"nameWithOwner"'))`

// repeats reports whether an earlier tombstone explains why the archive does not have what r names.
func (r Request) repeats(t model.Tombstone) bool {
	if r.Account != "" {
		return strings.EqualFold(t.Account.Login, r.Account)
	}
	return t.Covers(model.Repo{Name: r.Repo}, r.Number) && (t.Anchor == "" || r.Item != "" && strings.HasSuffix(t.Anchor, r.Item))
}

func refsWhere(c *db.Conn, query string, params ...any) ([]model.Ref, error) {
	return db.All(c, query, params, func(r *model.Ref) db.Args { return db.Args{&r.Repo, &r.Number} })
}

func (r Request) resolve(c *db.Conn) (Plan, error) {
	if r.Account != "" {
		return planAccount(c, r.Account)
	}
	repo, err := repos.Require(c, r.Repo)
	if err != nil {
		return Plan{}, err
	}
	t := model.Tombstone{Repo: model.Repo{ID: repo.ID, Name: repo.Name}, Number: r.Number}
	if r.Number != 0 {
		stored, err := rows.Require(c, model.Ref{Repo: r.Repo, Number: r.Number})
		if err != nil {
			return Plan{}, err
		}
		if t.Anchor, err = findAnchor(stored.Record, r.Item); err != nil {
			return Plan{}, err
		}
	}
	// Other pull requests can hold a copy of its title, or of a commit's message.
	affected, err := refsWhere(c, `
		SELECT repo, number FROM _pulls WHERE repo = ?1 AND ?2 IN (0, number)
		UNION SELECT repo, number FROM _items
		WHERE ?3 = '' AND `+holdsTitle+` AND (?2 = 0 OR subject LIKE '%#' || ?2 OR instr(detail, '"number":' || ?2)) OR 'commit-' || subject = ?3`,
		repo.Name, r.Number, t.Anchor)
	return Plan{Tombstones: []model.Tombstone{t}, Affected: affected}, err
}

var descriptionAnchor = regexp.MustCompile(`^(issue|pullrequest)-\d+$`)

// findAnchor finds the one item that a user means. It gives "" if no item was named.
func findAnchor(r *model.Record, item string) (string, error) {
	if item == "" {
		return "", nil
	}
	if item == model.PullAnchor || descriptionAnchor.MatchString(item) {
		return model.PullAnchor, nil
	}
	var anchors []string
	for _, it := range r.Items {
		hash := it.Kind == model.Committed && len(item) >= 7 && strings.HasPrefix(it.Subject, item)
		// The files tab calls a review comment r123.
		if hash || it.Anchor == item || it.Anchor == "discussion_"+item || it.ID != 0 && strconv.FormatInt(it.ID, 10) == item {
			anchors = append(anchors, it.Anchor)
		}
	}
	switch len(anchors) {
	case 0:
		return "", fmt.Errorf("the item %q of %s is %w. Paste the link that its date leads to on GitHub, or give its github_id", item, r.Ref(), db.ErrNotFound)
	case 1:
		return anchors[0], nil
	}
	return "", fmt.Errorf("%q names several items of %s. Give one of %s", item, r.Ref(), strings.Join(anchors, ", "))
}
