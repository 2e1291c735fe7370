package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/prarchive/prarchive/scrape"
	"github.com/prarchive/prarchive/scrape/graphql"
	"github.com/prarchive/prarchive/scrape/rest"
	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/read"
)

// Options say what to compare.
type Options struct {
	Repos    []string    // the repositories to take the sample from
	Pulls    []model.Ref // pull requests to compare in any case
	Sample   int
	Seed     uint64
	MaxUnits int                   // 0 for no limit
	GitCache string                // as for a sync
	Progress func(done, total int) // may be nil
}

// Class says what a difference means.
type Class string

// The classes.
const (
	Loss   Class = "loss"   // the archive lacks something that it should have had by its last sync, or has it wrong
	Change Class = "change" // GitHub has moved on since then
	Gap    Class = "gap"    // the archive's source does not show it, or the archive knows that it falls short there
	Unread Class = "unread" // GitHub could not be asked
)

// Difference is one way in which the archive and GitHub differ. Its Number is 0 if it is about a whole repository.
type Difference struct {
	model.Ref
	Class Class  `json:"class"`
	What  string `json:"what"`
	Mend  string `json:"mend"` // a command that mends a loss
}

// Harmless reports whether the difference is no fault of the archive's, and needs nothing done.
func (d Difference) Harmless() bool { return d.Class == Change || d.Class == Gap }

// Report says what was compared, and what differs.
type Report struct {
	Seed        uint64        `json:"seed"`
	Repos       []Totals      `json:"repos"`
	Compared    []model.Ref   `json:"compared"`
	Differences []Difference  `json:"differences"`
	Points      graphql.Costs `json:"points"` // what the GraphQL queries were predicted to cost, and did
	Units       int           `json:"units"`
	// SkippedRepos and SkippedPulls count what was left out in order to stay under MaxUnits.
	SkippedRepos int `json:"skipped_repos"`
	SkippedPulls int `json:"skipped_pulls"`
}

// Losses counts the differences that are losses.
func (r *Report) Losses() int { return r.count(Loss) }

// Unread counts what could not be compared because GitHub failed to give it.
func (r *Report) Unread() int { return r.count(Unread) }

func (r *Report) count(class Class) int {
	return len(slices.DeleteFunc(slices.Clone(r.Differences), func(d Difference) bool { return d.Class != class }))
}

type verifier struct {
	Options
	archive  *read.Archive
	client   *transport.Client
	graphql  *graphql.Collector
	rest     *rest.Collector
	random   *rand.Rand
	report   Report
	compared []compared
}

// compared is a pull request whose timeline has been compared, and whose other data is still to be.
type compared struct {
	pick
	stored *model.Record
	asked  []scrape.StepName
}

// missing says what it means that the archive lacks something which a sync only reads if it is asked to.
func (c compared) missing(asked bool) Class {
	if asked && c.repo.Settled && !c.repo.due(c.Number) && c.stored.Sources()&(model.GraphQL|model.REST) != 0 {
		return Loss
	}
	return Gap
}

// repo is a repository of the archive, with what its listing has shown.
type repo struct {
	*read.Inventory
	live    model.Repo   // as GitHub names it now; zero unless it could be listed
	sampled bool         // the sample is taken from it, as opposed to only the pull requests that were named
	longer  map[int]bool // the pull requests whose timelines the listing counts as longer than the archived ones
}

// errCrashes marks a pull request on which GraphQL always fails. A sync reads such a one through REST.
var errCrashes = errors.New("GraphQL keeps failing on it, so it was compared through REST alone")

// Run compares an archive with GitHub. With an error, the report holds what was found before it.
func Run(ctx context.Context, archive *read.Archive, client *transport.Client, options Options) (*Report, error) {
	v := &verifier{
		Options: options, archive: archive, client: client, rest: rest.New(client),
		random: rand.New(rand.NewPCG(options.Seed, 0)),
	}
	v.graphql = graphql.New(client, noCache{},
		func(_ context.Context, _ model.Repo, want model.Want, receiver source.Receiver) error {
			return receiver.Failed(want, errCrashes)
		})
	v.MaxUnits, v.report.Seed = cmp.Or(v.MaxUnits, math.MaxInt), options.Seed
	err := v.run(ctx)
	v.report.Points, v.report.Units = v.graphql.Costs(), client.Cost().Units
	return &v.report, err
}

func (v *verifier) run(ctx context.Context) error {
	repos, err := v.inventories(ctx)
	if err != nil {
		return err
	}
	for _, r := range repos {
		if !v.mayList() {
			v.report.SkippedRepos++
			continue
		}
		if err := v.checkTotals(ctx, r); err != nil {
			if err := v.failed(ctx, model.Ref{Repo: r.Repo.Name}, err); err != nil {
				return err
			}
		}
	}
	sample := v.sample(repos)
	for i, p := range sample {
		if v.client.Cost().Units+p.estimate()+checkUnits(i+1) > v.MaxUnits {
			v.report.SkippedPulls++
		} else if err := v.checkPull(ctx, p); err != nil {
			return err
		}
		if v.Progress != nil {
			v.Progress(i+1, len(sample))
		}
	}
	for _, r := range repos {
		pulls := slices.DeleteFunc(slices.Clone(v.compared), func(c compared) bool { return c.repo != r })
		if err := v.checkEvidence(ctx, r, pulls); err != nil {
			return err
		}
	}
	return nil
}

func (v *verifier) checkEvidence(ctx context.Context, r *repo, pulls []compared) error {
	if len(pulls) == 0 {
		return nil
	}
	owner, name := r.live.Split()
	if err := v.client.ActFor(ctx, owner, name); err != nil {
		return v.failed(ctx, model.Ref{Repo: r.Repo.Name}, err)
	}
	for _, check := range []func(context.Context, *repo, []compared) error{
		v.checkChecks, v.checkUploads, v.checkCode, v.checkIssues, v.checkBranch,
	} {
		if err := check(ctx, r, pulls); err != nil {
			if err := v.failed(ctx, model.Ref{Repo: r.Repo.Name}, err); err != nil {
				return err
			}
		}
	}
	return nil
}

// mayList keeps most of the units for the sample.
func (v *verifier) mayList() bool { return v.client.Cost().Units < v.MaxUnits/3 }

// inventories gives the repositories in the order in which to list them, since the units may not last for all:
// first those with a named or a damaged pull request, and the others at random.
func (v *verifier) inventories(ctx context.Context) ([]*repo, error) {
	var first, others []*repo
	names := slices.Clone(v.Repos)
	for _, ref := range v.Pulls {
		names = append(names, ref.Repo)
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		inventory, err := v.archive.Inventory(ctx, name)
		if err != nil {
			return nil, err
		}
		r := &repo{Inventory: inventory, sampled: slices.Contains(v.Repos, name), longer: map[int]bool{}}
		named := slices.ContainsFunc(v.Pulls, func(ref model.Ref) bool { return ref.Repo == name })
		if v.noteDamage(r) || named {
			first = append(first, r)
		} else {
			others = append(others, r)
		}
	}
	v.random.Shuffle(len(others), func(i, j int) { others[i], others[j] = others[j], others[i] })
	return append(first, others...), nil
}

// noteDamage reports the pull requests that have fewer items than were written.
// That is a loss whatever GitHub says now.
func (v *verifier) noteDamage(r *repo) (damaged bool) {
	for _, h := range r.Pulls {
		if h.Items < h.Written && r.sampled {
			v.add(model.Ref{Repo: r.Repo.Name, Number: h.Number}, Loss,
				fmt.Sprintf("%d of its %d items were removed from the file", h.Written-h.Items, h.Written))
			damaged = true
		}
	}
	return damaged
}

func (v *verifier) add(ref model.Ref, class Class, what string) {
	v.addFinding(ref, finding{class: class, what: what})
}

func (v *verifier) addFinding(ref model.Ref, f finding) {
	d := Difference{Ref: ref, Class: f.class, What: f.what}
	switch {
	case f.class != Loss:
	case ref.Number == 0:
		d.Mend = "prarchive sync --full " + ref.Repo
	default:
		d.Mend = "prarchive sync " + ref.String() + f.flags
	}
	v.report.Differences = append(v.report.Differences, d)
}

// failed notes that something could not be read. It gives the error back if nothing else can be read either.
func (v *verifier) failed(ctx context.Context, ref model.Ref, err error) error {
	if transport.Fatal(err) || ctx.Err() != nil {
		return err
	}
	v.add(ref, Unread, err.Error())
	return nil
}

// noCache makes the collector ask for the server's schema, since nothing may be written to the archive.
type noCache struct{}

func (noCache) Cached(string) (string, error)               { return "", nil }
func (noCache) Cache(context.Context, string, string) error { return nil }
