package graphql

import (
	"fmt"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/scrape/jsonread"
	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store/model"
)

type batchData struct {
	Repository *batchRepo
	Nodes      map[string]*lookedUp // by alias
}

func (d *batchData) Member(name string, r *jsonread.Reader) {
	if name == "repository" {
		d.Repository = jsonread.New[batchRepo](r)
	} else {
		jsonread.Put(&d.Nodes, name, jsonread.New[lookedUp](r))
	}
}

type batchRepo struct {
	ID    int64
	Pulls map[string]*pullNode // by alias
}

func (b *batchRepo) Member(name string, r *jsonread.Reader) {
	if name == "databaseId" {
		b.ID = r.Int64()
	} else {
		jsonread.Put(&b.Pulls, name, jsonread.New[pullNode](r))
	}
}

type batchAnswer struct{ *transport.Answer[batchData] }

func (a batchAnswer) pull(j *job) *pullNode { return a.Data.Repository.Pulls[pullAlias(j.want.Number)] }

// errorsOf gives the errors about one job, with paths that start below its alias.
// Those about a lookup get the path "lookup".
func (a batchAnswer) errorsOf(j *job) []transport.QueryError {
	var errs []transport.QueryError
	for _, e := range a.Errors {
		switch {
		case len(e.Path) > 1 && string(e.Path[1]) == pullAlias(j.want.Number):
			e.Path = e.Path[2:]
		case len(e.Path) > 0 && strings.HasPrefix(string(e.Path[0]), strings.TrimSuffix(lookupAlias(j.want.Number, 0), "0")):
			e.Path = []transport.PathStep{"lookup"}
		default:
			continue
		}
		errs = append(errs, e)
	}
	return errs
}

// isDenial tells an error that will come again for this token from one that may pass.
func isDenial(e transport.QueryError) bool {
	return e.Type == "FORBIDDEN" || e.Type == "NOT_FOUND" || e.Type == "INSUFFICIENT_SCOPES"
}

// classify sets the kind of each timeline node, and reports whether the schema knows them all.
func (a batchAnswer) classify(f *fitting, kinds map[string]model.Kind) (known bool) {
	known = true
	for _, p := range a.Data.Repository.Pulls {
		if p == nil {
			continue
		}
		for n := range p.Timeline.all {
			if kinds[n.Type] == "" {
				kinds[n.Type] = model.KindOfType(n.Type)
				known = known && slices.Contains(f.concrete(timelineUnion), n.Type)
			}
			if n.kind = kinds[n.Type]; n.kind == model.CommitCommented {
				n.comments.TotalCount = 1
			}
		}
	}
	return known
}

// maxRestarts bounds how often a pull request that keeps changing is begun again.
const maxRestarts = 2

// absorb adds an answer to the part's job.
func (p *part) absorb(a batchAnswer, shared bool) {
	j, page, errs := p.job, a.pull(p.job), a.errorsOf(p.job)
	j.failures = 0
	// A node that cannot be looked up was deleted a moment ago.
	vanished := slices.ContainsFunc(errs, func(e transport.QueryError) bool { return e.Type == "NOT_FOUND" && slices.Contains(e.Path, "lookup") })
	if j.pull != nil && (vanished || page != nil && page.UpdatedAt != j.pull.UpdatedAt) {
		if j.restarts < maxRestarts {
			*j = job{want: j.want, alone: j.alone, pageSize: j.pageSize, restarts: j.restarts + 1}
			return
		}
		j.flawed = true // its updated_at is that of the first page, so the next sync reads it again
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
		node := a.Data.Nodes[lookupAlias(j.want.Number, i)]
		if node == nil {
			node = &lookedUp{}
		}
		l.into.extend(l.of(node))
	}
	j.shared = j.shared || shared && p.hasTimeline()
}

// withheldFields maps a pull request's fields, other than its lists, to what is unknown without them.
var withheldFields = map[string]model.Field{
	"statusCheckRollup": model.FieldChecks, "head": model.FieldChecks, "headRepository": model.FieldHeadRepo,
	"author": model.FieldActor, "mergedBy": model.FieldMergedBy, "mergeCommit": model.FieldMergeSHA,
	"milestone": model.FieldMilestone, "reactionGroups": model.FieldReactions,
}

func (j *job) noteDenial(e transport.QueryError, page *pullNode) {
	name := string(e.Path[0])
	if name == timelineList.name && len(e.Path) > 2 && e.Path[1] == "nodes" {
		if i := e.Path[2].Index(); i >= 0 && i < len(page.Timeline.Nodes) {
			if n := page.Timeline.Nodes[i]; n != nil {
				n.withheld = e.Message
			} else if len(e.Path) > 3 {
				j.nulled = e.Message
			}
			return
		}
	}
	field := withheldFields[name]
	if i := slices.IndexFunc(allLists, func(l *list) bool { return l.name == name }); i >= 0 {
		field = allLists[i].field
	}
	if name == "lookup" {
		name = "replies or edit history"
	}
	j.withheld, j.flawed = j.withheld|field, j.flawed || field == 0
	j.gaps = append(j.gaps, model.Gap{Reason: model.GapForbidden, Detail: fmt.Sprintf("GitHub withholds its %s: %s", name, e.Message)})
}
