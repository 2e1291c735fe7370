package forget

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/issue"
	"github.com/prarchive/prarchive/store/merge"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/rows"
)

// NewPlan works out what a Request names. Forgetting something a second time is no error.
func NewPlan(c *db.Conn, r Request) (Plan, error) {
	host, err := rows.Host(c)
	if err != nil {
		return Plan{}, err
	}
	host = cmp.Or(host, model.PublicHost)
	if r.Host != "" && !strings.EqualFold(r.Host, host) {
		return Plan{}, fmt.Errorf("%w: this one holds %s, and the link is on %s. Nothing was removed",
			rows.ErrOtherHost, host, r.Host)
	}
	earlier, err := InForce(c)
	if err != nil {
		return Plan{}, err
	}
	plan, err := r.resolve(c)
	switch {
	case errors.Is(err, db.ErrNotFound) && slices.ContainsFunc(earlier.All(), r.repeats):
		// An archive that was upgraded can still hold copies of what it has forgotten.
		stored, err := Tombstones(c)
		plan, spreadErr := Spread(c, stored)
		plan.repeated = true
		return plan, cmp.Or(err, spreadErr)
	case err != nil:
		return Plan{}, err
	}
	return plan.complete(c, r.Number != 0)
}

// Adopt plans to forget what another archive has forgotten.
func Adopt(c *db.Conn, theirs []model.Tombstone) (Plan, error) {
	fresh, err := notStored(c, theirs)
	if err != nil || len(fresh) == 0 {
		return Plan{}, err
	}
	affected, err := db.Refs(c, `SELECT repo, number FROM _pulls ORDER BY repo, number`)
	if err != nil {
		return Plan{}, err
	}
	return Plan{Tombstones: theirs, Affected: affected}.complete(c, false)
}

// Spread plans to carry tombstones that are stored already to the other pull requests which hold what they name.
func Spread(c *db.Conn, tombstones []model.Tombstone) (Plan, error) {
	p := Plan{Tombstones: tombstones}
	err := p.addHolders(c)
	return p, err
}

// complete adds the copies of what the plan names. With everywhere it looks for them in the whole archive.
func (p Plan) complete(c *db.Conn, everywhere bool) (Plan, error) {
	fresh, err := notStored(c, p.Tombstones)
	if err != nil {
		return p, err
	}
	p.repeated, p.Named = len(fresh) == 0, slices.Clone(p.Affected)
	if err := p.addCopies(c, everywhere); err != nil {
		return p, err
	}
	err = p.addHolders(c)
	return p, err
}

// addHolders adds the pull requests that may quote a commit or a title which the plan names.
func (p *Plan) addHolders(c *db.Conn) error {
	named, err := underEveryName(c, p.Tombstones)
	if err != nil {
		return err
	}
	p.inForce = model.NewTombstones(named...)
	affected := map[model.Ref]bool{}
	for _, ref := range p.Affected {
		affected[ref] = true
	}
	for _, t := range p.Tombstones {
		if strings.HasPrefix(t.Anchor, model.CodePrefix) {
			affected[model.Ref{Repo: t.Repo.Name, Number: t.Number}] = true
		}
	}
	err = eachCopy(c, func(r *model.Record) {
		was := r.Items[0]
		merge.ForgetCopies(r, p.inForce)
		if r.Items[0] != was {
			affected[r.Ref()] = true
		}
	})
	if err != nil {
		return err
	}
	closers, err := issue.Holders(c, p.inForce)
	if err != nil {
		return err
	}
	for _, ref := range closers {
		affected[ref] = true
	}
	all, err := db.Refs(c, `SELECT repo, number FROM _pulls ORDER BY repo, number`)
	p.Affected = slices.DeleteFunc(all, func(ref model.Ref) bool { return !affected[ref] })
	return err
}

// repeats reports whether an earlier tombstone explains why the archive does not have what r names.
func (r Request) repeats(t model.Tombstone) bool {
	if r.Account != "" {
		return strings.EqualFold(t.Account.Login, r.Account)
	}
	return t.Covers(model.Repo{Name: r.Repo}, r.Number) &&
		(t.Whole() || r.Item != "" && strings.HasSuffix(t.Anchor, r.Item))
}

func (r Request) resolve(c *db.Conn) (Plan, error) {
	if r.Account != "" {
		return planAccount(c, r.Account)
	}
	if plan, err := r.planIssue(c); err != nil || len(plan.Affected) > 0 {
		return plan, err
	}
	repo, err := rows.RequireRepo(c, r.Repo)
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
	affected, err := db.Refs(c, `SELECT repo, number FROM _pulls WHERE repo = ?1 AND ?2 IN (0, number)`,
		repo.Name, r.Number)
	return Plan{Tombstones: []model.Tombstone{t}, Affected: affected}, err
}

// planIssue gives an empty Plan unless the Request names an archived issue.
func (r Request) planIssue(c *db.Conn) (Plan, error) {
	repo, err := rows.RepoByName(c, r.Repo)
	if err != nil || r.Item != "" && r.Item != model.PullAnchor && !descriptionAnchor.MatchString(r.Item) {
		return Plan{}, err
	}
	t := model.Tombstone{Repo: model.Repo{ID: repo.ID, Name: cmp.Or(repo.Name, r.Repo)}, Number: r.Number}
	affected, err := db.Refs(c, `
		SELECT DISTINCT repo, number FROM _issues WHERE issue_repo IN (?, ?) AND issue_number = ?`,
		t.Repo.Name, r.Repo, r.Number)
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
		if hash || it.Anchor == item || it.Anchor == "discussion_"+item ||
			it.ID != 0 && strconv.FormatInt(it.ID, 10) == item {
			anchors = append(anchors, it.Anchor)
		}
	}
	switch len(anchors) {
	case 0:
		return "", fmt.Errorf("the item %q of %s is %w. "+
			"Paste the link that its date leads to on GitHub, or give its github_id", item, r.Ref(), db.ErrNotFound)
	case 1:
		return anchors[0], nil
	}
	return "", fmt.Errorf("%q names several items of %s. Give one of %s", item, r.Ref(), strings.Join(anchors, ", "))
}
