package read

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/dataset"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/ledger"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/rows"
)

// Digest is what a run, or the time since some moment, has brought. Each list has the latest first.
type Digest struct {
	Host        string     `json:"host"`
	Since       model.Time `json:"since,omitzero"`
	Run         *store.Run `json:"run,omitzero"` // the last that read from a source, if no time was given
	Opened      []News     `json:"opened"`
	Landed      []News     `json:"landed"`
	Reverted    []News     `json:"reverted"`
	ForcePushed []News     `json:"force_pushed_after_approval"`
	Edited      []News     `json:"edited"`
	Deleted     []News     `json:"deleted"`
	Rules       []News     `json:"rules_changed"` // they have no number and no title
	// Rewritten is what was forgotten or repaired, the landings that got another verdict, and with no repository each
	// time that the rules were set.
	Rewritten []News      `json:"rewritten"`
	Sealed    ledger.Mark `json:"sealed"`
	Stale     []string    `json:"stale"` // a sentence for each repository whose data is out of date
}

// News is one thing in a Digest.
type News struct {
	model.Ref
	What        string     `json:"-"`
	Title       string     `json:"title"`
	At          model.Time `json:"occurred_at"`
	FirstSeenAt model.Time `json:"first_seen_at,omitzero"` // the start of the run that brought it
	Actor       string     `json:"actor,omitzero"`         // for an edit or a deletion, who wrote the text
	// Detail is who approved, what reverted it, or with history the start of the text that is gone.
	Detail  string `json:"detail,omitzero"`
	Verdict string `json:"verdict,omitzero"`
	Author  string `json:"author,omitzero"` // of the pull request
	Anchor  string `json:"anchor,omitzero"` // of the text or the event on its page
	Checks  string `json:"checks_at_merge,omitzero"`
}

// Digest tells what the time since a moment has brought to the chosen pull requests, or with no moment what the last
// run did. Only with history does it quote what was edited away or deleted.
func (a *Archive) Digest(ctx context.Context, f Filter, since model.Time, history bool) (Digest, error) {
	return store.Ask(ctx, a.Reader, func(c *db.Conn) (d Digest, err error) {
		if f, err = f.resolve(c); err != nil {
			return d, err
		}
		host, err := rows.Host(c)
		if err != nil {
			return d, err
		}
		d.Host, d.Since = cmp.Or(host, model.PublicHost), since
		if d.Stale, err = db.All(c, Stale(f, model.Period{}), nil, db.One[string]); err != nil {
			return d, err
		}
		if d.Sealed, err = ledger.Last(c); err != nil {
			return d, err
		}
		if err := d.addRewritten(c, f); err != nil {
			return d, err
		}
		if since != "" {
			// A repository's whole past is no news, although its first sync has just seen it.
			err = d.addNews(c, f, `
				h.at >= ?2 OR r.started_at >= ?2 AND f.run > (SELECT run FROM firsts WHERE repo = h.repo)`,
				db.Args{history, since})
			return d, err
		}
		runs, err := lastRuns(c, "command IN "+dataset.Reading+" AND "+f.readBy())
		if err != nil || len(runs) == 0 {
			return d, err
		}
		d.Run = &runs[0]
		err = d.addNews(c, f, `f.run = ?2`, db.Args{history, d.Run.ID})
		return d, err
	})
}

// readBy is true of a row of _runs that has read a chosen repository: it changed that, or had a target that covers it.
func (f Filter) readBy() string {
	if f.Named() == nil {
		return "true"
	}
	return `(EXISTS (SELECT 1 FROM _ledger WHERE run = _runs.id AND ` + f.InRepos() + `) OR EXISTS (
		SELECT 1 FROM _repos WHERE ` + f.InRepos() +
		` AND (instr(lower(' ' || targets || ' '), lower(' ' || repo || ' '))
		    OR instr(lower(' ' || targets || ' '), lower(' ' || substr(repo, 1, instr(repo, '/') - 1) || ' ')))))`
}

// Path is where the news is on GitHub, and on the archive's own pages.
func (n News) Path() string { return n.ItemPath(n.Anchor) }

// addNews takes the happenings that meet a condition. The parameter ?1 says whether to quote what is gone.
func (d *Digest) addNews(c *db.Conn, f Filter, condition string, params db.Args) error {
	lists := map[string]*[]News{
		"opened": &d.Opened, "landed": &d.Landed, "reverted": &d.Reverted,
		"force_pushed": &d.ForcePushed, "edited": &d.Edited, "deleted": &d.Deleted, "rule": &d.Rules,
	}
	return db.Each(c, `
		WITH firsts AS MATERIALIZED (SELECT repo, min(run) AS run FROM _first_seen GROUP BY repo)
		SELECT h.repo, h.number, h.what, iif(?1 OR p.gone_ms IS NULL, p.title, NULL), h.at, r.started_at, h.actor,
		       CASE WHEN h.what = 'landed' THEN m.approved_by
		            WHEN ?1 OR h.what NOT IN ('edited', 'deleted') OR h.key = '' THEN h.detail END,
		       m.verdict, m.checks_at_merge, coalesce(p.author, iif(p.id, 'ghost', NULL)), ltrim(h.anchor, '~')
		FROM (SELECT * FROM (`+dataset.Happenings+`) WHERE iif(number = 0, `+f.inWholeRepos()+`, `+f.Chosen()+`)) AS h
		LEFT JOIN _first_seen AS f USING (repo, number, what, key)
		LEFT JOIN _runs AS r ON r.id = f.run
		LEFT JOIN _pulls AS p ON p.repo = h.repo AND p.number = h.number
		LEFT JOIN merges AS m ON h.what = 'landed' AND m.repo = h.repo AND m.number = h.number
		WHERE (h.number = 0 OR p.id IS NOT NULL) AND (`+condition+`)
		ORDER BY h.at DESC, h.repo, h.number, h.what, h.key`, params, func(n *News) db.Args {
		return db.Args{
			&n.Repo, &n.Number, &n.What, db.Optional(&n.Title), db.Optional(&n.At), db.Optional(&n.FirstSeenAt),
			db.Optional(&n.Actor), db.Optional(&n.Detail), db.Optional(&n.Verdict), db.Optional(&n.Checks),
			db.Optional(&n.Author), db.Optional(&n.Anchor),
		}
	}, func(n News) { *lists[n.What] = append(*lists[n.What], n) })
}

// addRewritten takes, with no time, all runs since the last but one that read from a source. So a nightly digest also
// tells what was done during the day.
func (d *Digest) addRewritten(c *db.Conn, f Filter) error {
	type row struct {
		News
		action ledger.Action
		whole  bool
		was    string
	}
	return db.Each(c, `
		WITH runs AS (
			SELECT id, command, started_at FROM _runs WHERE iif(?1 <> '', started_at >= ?1, id > coalesce((
				SELECT id FROM _runs WHERE command IN `+dataset.Reading+` ORDER BY id DESC LIMIT 1 OFFSET 1), 0)))
		SELECT repo, number, (SELECT title FROM _pulls WHERE repo = l.repo AND number = l.number AND gone_ms IS NULL),
		       started_at, action, whole, was, verdict, run
		FROM runs CROSS JOIN (`+ledger.Rewritings+`) AS l ON run = runs.id
		WHERE iif(whole, `+f.InRepos()+`, `+f.Chosen()+`)
		UNION ALL
		SELECT '', 0, NULL, started_at, '', false, NULL, NULL, id FROM runs WHERE command = 'rules set'
		ORDER BY run DESC, repo, number`, db.Args{d.Since}, func(r *row) db.Args {
		return db.Args{
			&r.Repo, &r.Number, db.Optional(&r.Title), &r.At, &r.action, &r.whole, db.Optional(&r.was),
			db.Optional(&r.Verdict), new(int64),
		}
	}, func(r row) {
		words := []string{rewritings[r.action], ledger.VerdictChange(r.was, r.Verdict)}
		if r.whole && r.action == ledger.Forgotten {
			words[0] = "it was forgotten"
		}
		r.Detail = strings.Join(slices.DeleteFunc(words, func(w string) bool { return w == "" }), "; ")
		d.Rewritten = append(d.Rewritten, r.News)
	})
}

var rewritings = map[ledger.Action]string{
	"": "the archive's rules were replaced", ledger.Forgotten: "something of it was forgotten",
	ledger.Repaired: "another program had changed it, and it was read anew",
}

// Section is a part of a Digest, for a reader.
type Section struct {
	Heading string
	News    []News
}

// Sections gives the parts that are not empty, with what needs a look first.
func (d Digest) Sections() []Section {
	var approved, others []News
	for _, n := range d.Landed {
		if n.Verdict == "approved" && n.Checks != model.CheckFailure {
			approved = append(approved, n)
		} else {
			others = append(others, n)
		}
	}
	return slices.DeleteFunc([]Section{
		{"Changed in the archive afterwards", d.Rewritten}, {"Rules of branches", d.Rules},
		{"Landed without a known independent approval, or with failed checks", others},
		{"Reverted", d.Reverted}, {"Force-pushed after approval", d.ForcePushed},
		{"Landed with approval", approved}, {"Opened", d.Opened}, {"Edited", d.Edited}, {"Deleted", d.Deleted},
	}, func(s Section) bool { return len(s.News) == 0 })
}

// Remark sums up who did it and how.
func (n News) Remark() string {
	var parts []string
	add := func(before, value string) {
		if value != "" {
			parts = append(parts, before+value)
		}
	}
	switch n.What {
	case "landed":
		add("written by ", n.Author)
		add("landed by ", n.Actor)
		add("", strings.ReplaceAll(n.Verdict, "_", " "))
		if n.Detail != "" {
			parts[len(parts)-1] += " (" + n.Detail + ")"
		}
		add("checks: ", n.Checks)
	case "edited", "deleted":
		add("written by ", n.Actor)
		add("was: ", strings.Join(strings.Fields(n.Detail), " "))
	default:
		add("by ", n.Actor)
		add("", n.Detail)
	}
	return strings.Join(parts, "; ")
}
