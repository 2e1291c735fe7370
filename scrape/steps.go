package scrape

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/scrape/git"
	"github.com/prarchive/prarchive/store/syncstate"
)

// StepName names a step.
type StepName string

// The steps.
const (
	Checks      StepName = "checks"
	Rules       StepName = "rules"
	Pushes      StepName = "pushes"
	Issues      StepName = "issues"
	Code        StepName = "code"
	Attachments StepName = "attachments"
)

// Step is something that a sync archives besides the timelines.
type Step struct {
	Name StepName
	// Flag turns the step on, or off if it is taken ByDefault. A target remembers it.
	Flag, Usage string
	ByDefault   bool
	// Cost says what the step adds to an estimate, which cannot count that beforehand.
	Cost string

	// work finds what is due and reads it.
	work func(*repoSync, context.Context) error
	// urgent means that GitHub deletes this data, so a first sync that takes days also reads it on the way.
	urgent bool
	// needsAPI means that pages do not show it.
	needsAPI bool
	// ready stops a run before it begins, if the step cannot be taken on this machine. It may be nil.
	ready func(context.Context) error
	// gaps adds those of the whole repository that earlier runs have left, and that still hold. It may be nil.
	gaps func(*repoSync) error
}

// Steps lists them in the order in which a repository takes them, after its pull requests are read.
var Steps = []Step{
	{
		Name: Checks, Flag: "no-checks", ByDefault: true,
		Usage: "do not archive check runs and statuses, which GitHub deletes after 90 days",
		Cost:  "Checks add units for each head that has some.",
		work:  reading((*repoSync).dueHeads, (*repoSync).readChecks), gaps: (*repoSync).refusedChecks,
		urgent: true, needsAPI: true,
	},
	{
		Name: Rules, Flag: "no-branch-rules", ByDefault: true,
		Usage: "do not archive the rulesets and the protection of the branches that pull requests land on",
		Cost:  "Branch rules add a unit for each hundred branches.",
		work:  (*repoSync).readRules, needsAPI: true,
	},
	{
		Name: Pushes, Flag: "no-pushes", ByDefault: true,
		Usage: "do not archive who pushed to the branches that pull requests land on",
		Cost:  "Pushes add a unit for each branch, and for each hundred pushes.",
		work:  (*repoSync).readPushes, needsAPI: true,
	},
	{
		Name: Issues, Flag: "no-issues", ByDefault: true,
		Usage: "do not archive the issues that pull requests close",
		Cost:  "Issues add a unit for each hundred, or through REST for each one.",
		work:  (*repoSync).readIssues, needsAPI: true,
	},
	{
		Name: Code, Flag: "git",
		Usage: "also archive the code: patches, what each force-push changed, branches and releases",
		Cost:  "The code adds time, and no units.",
		work:  reading((*repoSync).dueMirror, (*repoSync).readCode), ready: git.Check,
	},
	{
		Name: Attachments, Flag: "attachments",
		Usage: "also archive the pictures and files that people have attached to texts",
		Cost:  "Attachments add time.",
		work:  reading((*repoSync).dueUploads, (*repoSync).fetchUploads),
	},
}

// reading joins what is due with how to read it.
func reading[T any](
	due func(*repoSync, context.Context) ([]T, error), read func(*repoSync, context.Context, []T) error,
) func(*repoSync, context.Context) error {
	return func(r *repoSync, ctx context.Context) error {
		things, err := due(r, ctx)
		if err != nil || len(things) == 0 {
			return err
		}
		return read(r, ctx, things)
	}
}

func (s Step) key() string { return strings.ReplaceAll(s.Flag, "-", "_") }

// Flagged reports whether a target has the step's flag.
func (s Step) Flagged(o syncstate.TargetOptions) bool { return o.Switches[s.key()] }

// SetFlag gives a target the step's flag, or takes it away. It leaves other copies of the options as they are.
func (s Step) SetFlag(o *syncstate.TargetOptions, given bool) {
	switches := map[string]bool{s.key(): true}
	maps.Copy(switches, o.Switches)
	if !given {
		delete(switches, s.key())
	}
	o.Switches = switches
}

func (s Step) askedBy(t syncstate.Target) bool { return s.Flagged(t.TargetOptions) != s.ByDefault }

// stepsOf lists the steps that any of some targets asks for, and that a collector can take.
func stepsOf(targets []syncstate.Target, c collector) []Step {
	return slices.DeleteFunc(slices.Clone(Steps), func(s Step) bool {
		return !slices.ContainsFunc(targets, s.askedBy) || s.needsAPI && !c.api
	})
}

// Phase is a part of a repository's sync, with what its progress counts.
type Phase struct{ Name, Unit string }

// Listing and Reading come before the steps, whose phases are in their own files.
var (
	Listing = Phase{"listing", "pull request"}
	Reading = Phase{"reading", "pull request"}
)
