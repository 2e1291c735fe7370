package scrape

import (
	"cmp"
	"strings"

	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/syncstate"
)

// Extras says what a task archives besides timelines.
type Extras struct {
	NoChecks, Attachments, Git bool
	MaxAttachment              int64
}

// covering lists the targets that hold a task: its pull request, its repository, and that one's owner.
// Remembered has them by their names in lower case.
func (t *task) covering(remembered map[string]syncstate.Target) (targets []syncstate.Target) {
	add := func(name string) {
		if found, ok := remembered[strings.ToLower(name)]; ok {
			targets = append(targets, found)
		}
	}
	if t.number != 0 {
		targets = append(targets, t.target)
	}
	add(t.repo)
	add(t.stored.Name) // The repository may have been renamed since it was named.
	if owner, ok := remembered[t.owner()]; ok && !excluded(owner, source.Owned{Repo: model.Repo{Name: t.repo}}) {
		targets = append(targets, owner)
	}
	return append(targets, t.target)
}

// extrasOf archives all that any of the targets asks for.
func extrasOf(targets []syncstate.Target) Extras {
	e := Extras{NoChecks: true}
	for _, t := range targets {
		e.NoChecks, e.Git = e.NoChecks && t.NoChecks, e.Git || t.Git
		if t.Attachments {
			e.Attachments, e.MaxAttachment = true, max(e.MaxAttachment, cmp.Or(t.MaxAttachment, syncstate.DefaultMaxAttachment))
		}
	}
	return e
}

// ExtrasFor says what the remembered targets ask for of a pull request. If none holds it, they ask for nothing.
func ExtrasFor(remembered []syncstate.Target, ref model.Ref) Extras {
	named := byName(remembered)
	t := task{repo: ref.Repo, target: syncstate.Target{TargetOptions: syncstate.TargetOptions{NoChecks: true}}}
	if own, ok := named[strings.ToLower(ref.String())]; ok {
		t.number, t.target = ref.Number, own
	}
	return extrasOf(t.covering(named))
}

func byName(targets []syncstate.Target) map[string]syncstate.Target {
	named := map[string]syncstate.Target{}
	for _, t := range targets {
		named[strings.ToLower(t.Name)] = t
	}
	return named
}

// followRename adds what the targets ask for under the name that GitHub has just given.
func (r *repoSync) followRename() error {
	if strings.EqualFold(r.repo.Name, r.task.repo) {
		return nil
	}
	remembered, err := r.State.Targets()
	renamed := *r.task
	renamed.stored.Name = r.repo.Name
	r.task.extras = extrasOf(renamed.covering(byName(remembered)))
	return err
}
