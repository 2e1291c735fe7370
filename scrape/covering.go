package scrape

import (
	"cmp"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/syncstate"
)

// covering lists the targets that hold a task: its pull request, its repository, and that one's owner. The task gets
// all that any of them asks for. Remembered has the targets by their names in lower case.
func (t *task) covering(remembered map[string]syncstate.Target) (targets []syncstate.Target) {
	if t.target.Name != "" {
		targets = append(targets, t.target)
	}
	// The repository may have been renamed since it was named.
	for _, name := range []string{t.repo, t.stored.Name} {
		if found, ok := remembered[strings.ToLower(name)]; ok {
			targets = append(targets, found)
		}
	}
	owner, ok := remembered[t.owner()]
	if ok && !excluded(owner, source.Owned{Repo: model.Repo{Name: t.repo}}) {
		targets = append(targets, owner)
	}
	return targets
}

// StepsFor names the steps that the remembered targets ask for of a pull request.
func StepsFor(remembered []syncstate.Target, ref model.Ref) (names []StepName) {
	named := byName(remembered)
	t := task{repo: ref.Repo, target: named[strings.ToLower(ref.String())]}
	for _, s := range stepsOf(t.covering(named), collector{api: true}) {
		names = append(names, s.Name)
	}
	return names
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
	r.task.cover(renamed.covering(byName(remembered)), r.collector)
	return err
}

// cover sets what a task archives besides the timelines.
func (t *task) cover(targets []syncstate.Target, c collector) {
	t.steps, t.maxAttachment = stepsOf(targets, c), 0
	for _, step := range t.steps {
		for _, target := range targets {
			if step.Name == Attachments && step.askedBy(target) {
				t.maxAttachment = max(t.maxAttachment, cmp.Or(target.MaxAttachment, syncstate.DefaultMaxAttachment))
			}
		}
	}
}

func (t *task) takes(name StepName) bool {
	return slices.ContainsFunc(t.steps, func(s Step) bool { return s.Name == name })
}
