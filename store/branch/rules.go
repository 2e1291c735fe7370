package branch

import (
	"cmp"
	"slices"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/merge"
	"github.com/prarchive/prarchive/store/model"
)

const ruleColumns = `branch, source, github_id, name, required_approvals, required_checks, detail, started_at, dated,
	changed, not_before, seen_at, ended_at`

func rulePlaces(r *model.BranchRule) db.Args {
	return db.Args{
		&r.Branch, &r.Source, db.Optional(&r.ID), db.Optional(&r.Name), &r.Approvals, &r.Checks, db.Optional(&r.Detail),
		&r.StartedAt, &r.Dated, &r.Changed, db.Optional(&r.NotBefore), &r.SeenAt, db.Optional(&r.EndedAt),
	}
}

// Rules lists every version of one branch's rules.
func Rules(c *db.Conn, repo, name string) ([]model.BranchRule, error) {
	return db.All(c, `SELECT `+ruleColumns+` FROM _branch_rules WHERE repo = ? AND branch = ? ORDER BY rowid`,
		db.Args{repo, name}, rulePlaces)
}

// RulesReadAt gives the last read of a branch's rules, or "".
func RulesReadAt(c *db.Conn, repo, name string) (at model.Time, err error) {
	err = c.Get(`SELECT read_at FROM _rule_reads WHERE repo = ? AND branch = ?`, db.Args{repo, name}, &at)
	return at, err
}

// LoadRules gives a record the rules of its base branch.
func LoadRules(c *db.Conn, r *model.Record) (err error) {
	r.Around.BranchRules, err = Rules(c, r.Repo.Name, r.Pull.BaseRef)
	return err
}

// PutRules adds a read of a branch's rules. It gives the time from which landings can now be judged otherwise, or ""
// if none can.
func PutRules(c *db.Conn, repo string, read model.RuleRead) (from model.Time, err error) {
	known, err := Rules(c, repo, read.Branch)
	if err != nil {
		return "", err
	}
	previous, err := RulesReadAt(c, repo, read.Branch)
	// An older read never undoes a newer one.
	if err != nil || read.At < previous {
		return "", err
	}
	merged := merge.RuleRead(known, previous, read)
	if err := replaceRules(c, repo, read, merged); err != nil || len(merged) == 0 {
		return "", err
	}
	from = read.At
	for _, rule := range merged {
		i := slices.IndexFunc(known, func(old model.BranchRule) bool {
			old.SeenAt = rule.SeenAt
			return old == rule
		})
		if i < 0 {
			return slices.MinFunc(merged, func(a, b model.BranchRule) int {
				return cmp.Compare(a.StartedAt, b.StartedAt)
			}).StartedAt, nil
		}
		if rule.EndedAt == "" {
			from = min(from, known[i].SeenAt)
		}
	}
	return from, nil
}

func replaceRules(c *db.Conn, repo string, read model.RuleRead, rules []model.BranchRule) error {
	if err := c.Exec(`DELETE FROM _branch_rules WHERE repo = ? AND branch = ?`, repo, read.Branch); err != nil {
		return err
	}
	for _, r := range rules {
		err := c.Exec(`
			INSERT INTO _branch_rules (repo, `+ruleColumns+`) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			append(db.Args{repo}, rulePlaces(&r)...)...)
		if err != nil {
			return err
		}
	}
	return c.Exec(`
		INSERT INTO _rule_reads VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE
		SET gone = iif(?3 >= read_at, ?4, gone), read_at = max(read_at, ?3)`,
		repo, read.Branch, read.At, read.Gone)
}

// CopyRules merges in another archive's versions. A rule that the later read of the two no longer saw has ended.
func CopyRules(to, from *db.Conn, ours, theirs string) error {
	reads, err := db.All(from, `SELECT branch, read_at, gone FROM _rule_reads WHERE repo = ?`, db.Args{theirs},
		func(r *model.RuleRead) db.Args { return db.Args{&r.Branch, &r.At, &r.Gone} })
	if err != nil {
		return err
	}
	for _, read := range reads {
		own, ownErr := Rules(to, ours, read.Branch)
		other, otherErr := Rules(from, theirs, read.Branch)
		ownAt, err := RulesReadAt(to, ours, read.Branch)
		if err = cmp.Or(ownErr, otherErr, err); err != nil {
			return err
		}
		merged := merge.BranchRules(slices.Concat(own, other))
		for i, rule := range merged {
			if rule.EndedAt == "" && rule.SeenAt < max(ownAt, read.At) && rule.SeenAt >= min(ownAt, read.At) {
				merged[i].EndedAt = max(ownAt, read.At)
			}
		}
		if err := replaceRules(to, ours, read, merged); err != nil {
			return err
		}
	}
	return nil
}
