package graphql

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store/model"
)

type batchData struct {
	Top map[string]*topNode `json:",embed"` // by alias
}

// topNode is a repository, or a node that was looked up by its id.
type topNode struct {
	batchRepo
	lookedUp
}

type batchRepo struct {
	ID    int64                `json:"databaseId"`
	Pulls map[string]*pullNode `json:",embed"` // by alias
}

type batchAnswer struct{ *transport.Answer[batchData] }

func (a batchAnswer) repo(from *origin) *topNode { return a.Data.Top[repoAlias(from.place)] }

func (a batchAnswer) pull(j *job) *pullNode { return a.repo(j.from).Pulls[pullAlias(j.want.Number)] }

// errorsOf gives the errors about one job, with paths that start below its alias.
// Those about a lookup get the path "lookup".
func (a batchAnswer) errorsOf(j *job) []transport.QueryError {
	var errs []transport.QueryError
	for _, e := range a.Errors {
		switch {
		case len(e.Path) > 1 && string(e.Path[0]) == repoAlias(j.from.place) &&
			string(e.Path[1]) == pullAlias(j.want.Number):
			e.Path = e.Path[2:]
		case len(e.Path) > 0 && strings.HasPrefix(string(e.Path[0]), strings.TrimSuffix(j.lookupAlias(0), "0")):
			e.Path = []transport.PathStep{"lookup"}
		default:
			continue
		}
		errs = append(errs, e)
	}
	return errs
}

// isDenial reports whether an error will come again for this token, as opposed to one that may pass.
func isDenial(e transport.QueryError) bool {
	return e.Type == "FORBIDDEN" || e.Type == "NOT_FOUND" || e.Type == "INSUFFICIENT_SCOPES"
}

// pulls gives the pull requests that are not null.
func (a batchAnswer) pulls(yield func(*pullNode) bool) {
	for _, top := range a.Data.Top {
		for _, p := range cmp.Or(top, &topNode{}).Pulls {
			if p != nil && !yield(p) {
				return
			}
		}
	}
}

// classify sets the kind of each timeline node, and reports whether the schema knows them all.
func (a batchAnswer) classify(f *fragmentSet) (known bool) {
	known = true
	for p := range a.pulls {
		for n := range p.Timeline.all {
			known = known && slices.Contains(f.concrete(timelineUnion), n.Type)
			// The comments of a thread on a commit are still to be looked up.
			n.kind = model.KindOfType(n.Type)
			if n.kind == model.CommitCommented {
				n.comments.TotalCount = 1
			}
		}
	}
	return known
}

// maxRestarts bounds how often a pull request that keeps changing is begun again.
const maxRestarts = 2

// addAnswer adds the pages in an answer to the part's job. Shared says that the query read several timelines. If the
// pull request has changed since its first page, the job starts over, so that a snapshot is of one moment.
func (p *part) addAnswer(a batchAnswer, shared bool) {
	j, page, errs := p.job, a.pull(p.job), a.errorsOf(p.job)
	j.failures = 0
	// A node that cannot be looked up was deleted a moment ago.
	deleted := slices.ContainsFunc(errs, func(e transport.QueryError) bool {
		return e.Type == "NOT_FOUND" && slices.Contains(e.Path, "lookup")
	})
	if j.pull != nil && (deleted || page != nil && page.UpdatedAt != j.pull.UpdatedAt) {
		if j.restarts < maxRestarts {
			j.restarts++
			j.restart()
			return
		}
		j.flawed = true // It keeps the first page's updated_at, so the next sync reads it again.
	}
	if j.pull == nil {
		j.pull, j.at = page, a.At
	}
	for _, e := range errs {
		j.noteDenial(e, page)
	}
	for _, l := range p.lists {
		l.of(j.pull).extend(l.of(page))
	}
	for t := range j.pull.Threads.all {
		t.Comments.begun = true
	}
	for i, l := range p.lookups {
		node := a.Data.Top[j.lookupAlias(i)]
		if node == nil {
			node = &topNode{
				lookedUp: lookedUp{Comments: connection[comment]{null: true}, Edits: connection[edit]{null: true}},
			}
		}
		l.into.extend(l.of(&node.lookedUp))
	}
	j.shared = j.shared || shared && p.hasTimeline()
}

// withheldFields maps a pull request's fields, other than its lists, to what is unknown without them.
var withheldFields = map[string]model.Field{
	"statusCheckRollup": model.FieldChecks, "head": model.FieldChecks, "headRepository": model.FieldHeadRepo,
	"author": model.FieldActor, "mergedBy": model.FieldMergedBy, "mergeCommit": model.FieldMergeSHA,
	"milestone": model.FieldMilestone, "reactionGroups": model.FieldReactions,
}

// noteDenial records what GitHub has withheld, so that the snapshot is silent on it and has a gap for it.
func (j *job) noteDenial(e transport.QueryError, page *pullNode) {
	name := string(e.Path[0])
	if name == timelineList.name && len(e.Path) > 2 && e.Path[1] == "nodes" {
		if i := e.Path[2].Index(); i >= 0 && i < len(page.Timeline.Nodes) {
			if n := page.Timeline.Nodes[i]; n != nil {
				n.withheld = e.Message
			} else if len(e.Path) > 3 {
				j.nullReason = e.Message
			}
			return
		}
	}
	field := withheldFields[name]
	if i := slices.IndexFunc(allLists, func(l *list) bool { return l.name == name }); i >= 0 {
		field = allLists[i].field
	}
	if name == "lookup" {
		name = lookedUpLists
	}
	j.withheldLists = append(j.withheldLists, name)
	j.withheld, j.flawed = j.withheld|field, j.flawed || field == 0
	// A token that may not read checks is refused them everywhere.
	// The reading of checks gives the repository one gap for that.
	if field != model.FieldChecks {
		j.gaps = append(j.gaps, model.Gap{
			Reason: model.GapForbidden, Detail: fmt.Sprintf("GitHub withholds its %s: %s", name, e.Message),
		})
	}
}
