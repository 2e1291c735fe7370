package graphql

import (
	"fmt"
	"slices"

	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/store/model"
)

// shortfalls finds the lists of a finished job that are shorter than their own counts. It skips those that GitHub has
// said that it withholds, since they have their gaps already.
func (j *job) shortfalls() (found []source.Shortfall) {
	add := func(list, how string, field model.Field) {
		s := (source.Shortfall{List: list, How: how, Field: field})
		if how != "" && !slices.Contains(j.withheldLists, list) && !slices.Contains(found, s) {
			found = append(found, s)
		}
	}
	p := j.pull
	// A null item of the timeline gets a gap of its own.
	add(timelineList.name, p.Timeline.shortOf(len(p.Timeline.Nodes)), 0)
	add(threadList.name, p.Threads.shortfall(), 0)
	add(fileList.name, p.filesShortfall(), fileList.field)
	for _, l := range rareLists {
		add(l.name, l.of(p).shortfall(), l.field)
	}
	for t := range p.Threads.all {
		add(lookedUpLists, t.Comments.shortfall(), 0)
	}
	for n := range p.Timeline.all {
		add(lookedUpLists, n.comments.shortfall(), 0)
	}
	for _, t := range j.texts {
		add(lookedUpLists, t.edits.shortfall(), 0)
	}
	return found
}

// lookedUpLists names the lists that hang from something other than the pull request.
const lookedUpLists = "replies or edit history"

func (p *pullNode) filesShortfall() string {
	listed := len(p.Files.Nodes)
	switch {
	case listed >= source.MaxFiles:
		return "" // That is GitHub's cap, which is another kind of gap.
	case listed == 0 && p.ChangedFiles > 0 && !p.Files.null:
		return fmt.Sprintf("lists 0 of %d", p.ChangedFiles)
	}
	return p.Files.shortfall()
}
