package graphql

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/store/model"
)

const (
	maxPage      = 100
	pageInfo     = "totalCount pageInfo { hasNextPage endCursor }"
	commentsPage = 50 // how many comments of each thread come with a page of threads
	editsPage    = 20 // small, because bots edit one long comment hundreds of times
)

// job is one pull request on its way to a snapshot. Each query takes it a step further.
type job struct {
	from     *origin
	want     model.Want
	pull     *pullNode // nil until the first answer
	at       model.Instant
	pageSize int
	done     bool // it has been handed to the receiver, as read, missing or failed

	alone      bool     // its timeline must not share a query with another
	shared     bool     // a page of its timeline has shared a query with another
	events     int      // how many issue events it has, once a query has counted them
	batchMates []pullOf // the pull requests that it has shared queries with
	sampled    bool     // it was picked at random to be read a second time, alone
	reread     *reread
	checked    bool // its timeline is known to be whole

	failures, restarts int
	flawed             bool
	nullReason         string // why a withheld part made a whole timeline item null
	withheld           model.Field
	withheldLists      []string
	retried            bool // it was begun again because a list came short
	gaps               []model.Gap
}

func newJob(from *origin, want model.Want) *job {
	return &job{from: from, want: want, alone: want.Alone, pageSize: maxPage}
}

// list describes one of a pull request's connections.
type list struct {
	name  string
	nodes string
	field model.Field // what is unknown if GitHub withholds it
	of    func(*pullNode) pager
}

var (
	timelineList = &list{"timelineItems", "...Item", 0, func(p *pullNode) pager { return &p.Timeline }}
	threadList   = &list{
		"reviewThreads",
		fmt.Sprintf("...Thread comments(first: %d) { %s nodes { ...ThreadComment } }", commentsPage, pageInfo),
		0, func(p *pullNode) pager { return &p.Threads },
	}
	fileList = &list{"files", "path additions deletions", model.FieldFiles, func(p *pullNode) pager { return &p.Files }}

	// rareLists are empty on most pull requests. A count is free, so a full batch asks for that first.
	rareLists = []*list{
		{"labels", "id name", model.FieldLabels, func(p *pullNode) pager { return &p.Labels }},
		{"assignees", "...Who", model.FieldAssignees, func(p *pullNode) pager { return &p.Assignees }},
		{"reviewRequests", "...Request", model.FieldReviewers, func(p *pullNode) pager { return &p.Requests }},
		{"closingIssuesReferences", "...OfIssue", model.FieldCloses, func(p *pullNode) pager { return &p.Closes }},
	}
	allLists = append([]*list{timelineList, fileList, threadList}, rareLists...)
)

// restart drops all that has been read, and keeps how it is to be read.
func (j *job) restart() {
	*j = job{from: j.from, want: j.want, alone: j.alone, pageSize: j.pageSize, restarts: j.restarts, retried: j.retried}
}

// part is what one query asks for one job.
type part struct {
	job       *job
	selection []string // what is asked of the pull request itself
	lists     []*list  // the lists of which the selection asks for a page
	lookups   []lookup
	// fetches counts connections, which is what GitHub charges for. weight estimates how many nodes the answer will
	// have.
	fetches, weight int
}

// lookup is a page of a list that hangs from some node other than the pull request.
type lookup struct {
	id, selection string
	into          pager
	of            func(*lookedUp) pager
}

type lookedUp struct {
	Comments connection[comment] `json:"comments"`
	Edits    connection[edit]    `json:"userContentEdits"`
}

func (p *part) hasTimeline() bool { return len(p.lists) > 0 && p.lists[0] == timelineList }

func (p *part) empty() bool { return len(p.lists)+len(p.lookups) == 0 }

func (p *part) addPage(l *list, cursor string, size, expected int) {
	p.selection = append(p.selection,
		fmt.Sprintf("%s(first: %d%s) { %s nodes { %s } }", l.name, size, after(cursor), pageInfo, l.nodes))
	p.lists = append(p.lists, l)
	p.fetches, p.weight = p.fetches+1, p.weight+min(size, expected)
	if l == threadList {
		p.fetches, p.weight = p.fetches+size, p.weight+3*min(size, expected)
	}
}

// headerWeight is the weight of a pull request's own fields and counts.
const headerWeight = 12

// countNotEvents finds how many items of a timeline are not issue events, when one page will not show them all.
const countNotEvents = "notEvents: timelineItems(first: 1, itemTypes: " +
	"[ISSUE_COMMENT, PULL_REQUEST_COMMIT, PULL_REQUEST_REVIEW, " +
	"PULL_REQUEST_COMMIT_COMMENT_THREAD, CROSS_REFERENCED_EVENT]) { filteredCount totalCount }"

// firstPart plans a job's first query, within about room fetches. With countsOnly it asks for only the counts of the
// lists that are usually empty.
func (j *job) firstPart(f *fragmentSet, room int, countsOnly bool) part {
	checks, fetches := f.checks()
	p := part{job: j, selection: []string{"...Header", checks}, fetches: fetches, weight: headerWeight}
	p.addPage(timelineList, "", j.pageSize, cmp.Or(j.want.Items, 40))
	if j.want.Items == 0 || j.want.Items > j.pageSize*3/4 {
		p.selection, p.fetches = append(p.selection, countNotEvents), p.fetches+1
	}
	p.addPage(fileList, "", j.pageSize, 8)
	for _, l := range rareLists {
		if countsOnly {
			p.selection = append(p.selection, l.name+" { totalCount }")
		} else {
			p.addPage(l, "", maxPage, 1)
		}
	}
	threads := j.want.Threads
	if !countsOnly {
		threads += 3
	}
	if size := min(threads, j.pageSize, room-p.fetches-1); size > 0 {
		p.addPage(threadList, "", size, size)
	} else {
		p.selection = append(p.selection, "reviewThreads { totalCount }")
	}
	return p
}

// nextPart plans as much of what is left as fits in room fetches.
func (j *job) nextPart(room int, withTimeline bool) part {
	p := part{job: j, selection: []string{"updatedAt"}}
	for _, l := range allLists {
		pending, cursor, left := l.of(j.pull).next()
		size := j.pageSize
		if l == threadList {
			size = min(size, left, room-p.fetches-1)
		}
		if pending && size > 0 && p.fetches < room && (withTimeline || l != timelineList) {
			p.addPage(l, cursor, size, left)
		}
	}
	for l := range j.lookups {
		if p.fetches >= room || len(p.lookups) >= j.pageSize {
			break
		}
		p.lookups, p.fetches, p.weight = append(p.lookups, l), p.fetches+1, p.weight+5
	}
	return p
}

func (j *job) timelinePending() bool {
	if j.pull == nil {
		return true
	}
	pending, _, _ := j.pull.Timeline.next()
	return pending
}

func (j *job) complete() bool {
	if j.pull == nil {
		return false
	}
	p := j.nextPart(maxFetches, true)
	return p.empty()
}

// lookups yields the pages still to be read of long threads, comments on commits, and edit histories.
func (j *job) lookups(yield func(lookup) bool) {
	page := func(id, on, field string, size int, nodes string, into pager, of func(*lookedUp) pager) bool {
		pending, cursor, _ := into.next()
		return !pending || yield(lookup{
			id, fmt.Sprintf("... on %s { %s(first: %d%s) { %s nodes { %s } } }", on, field, size, after(cursor),
				pageInfo, nodes), into, of,
		})
	}
	comments := func(l *lookedUp) pager { return &l.Comments }
	for t := range j.pull.Threads.all {
		if !page(t.ID, "PullRequestReviewThread", "comments", j.pageSize, "...ThreadComment", &t.Comments, comments) {
			return
		}
	}
	for n := range j.pull.Timeline.all {
		if n.kind == model.CommitCommented &&
			!page(n.ID, n.Type, "comments", j.pageSize, "...CommitComment", &n.comments, comments) {
			return
		}
	}
	// The timeline may yet be read again alone, and its edit histories would then be read twice.
	if !j.checked {
		return
	}
	for id, t := range j.texts {
		if j.want.Edits[id.anchor] == t.LastEditedAt {
			continue
		}
		if !t.edits.begun {
			t.edits.TotalCount = 1
		}
		if !page(t.ID, "Comment", "userContentEdits", min(editsPage, j.pageSize), "...Edit", &t.edits,
			func(l *lookedUp) pager { return &l.Edits }) {
			return
		}
	}
}

type textID struct {
	anchor string
	kind   model.Kind
	id     int64
}

// texts yields the texts that have been edited.
func (j *job) texts(yield func(textID, *text) bool) {
	more := true
	visit := func(kind model.Kind, t *text) {
		if !more || t.LastEditedAt == "" || t.State == "PENDING" {
			return
		}
		it := model.NewItem(kind, source.DatabaseID(t.ID))
		if kind == model.PullRequest {
			it.Anchor = model.PullAnchor
		}
		more = yield(textID{it.Anchor, kind, it.ID}, t)
	}
	visit(model.PullRequest, &j.pull.text)
	for n := range j.pull.Timeline.all {
		visit(n.kind, &n.text)
		for c := range n.comments.all {
			visit(model.CommitCommented, &c.text)
		}
	}
	for t := range j.pull.Threads.all {
		for c := range t.Comments.all {
			visit(model.ReviewComment, &c.text)
		}
	}
}

func pullAlias(number int) string { return fmt.Sprintf("p%d", number) }

func (j *job) lookupAlias(i int) string {
	return fmt.Sprintf("n%d_%d_%d", j.from.place, j.want.Number, i)
}

// questionFor writes the query for some parts.
func questionFor(parts []part) *question {
	q := &question{}
	for _, p := range parts {
		q.about(p.job.from)
		if len(p.lists) > 0 {
			q.ofPull(p.job.from, p.job.want.Number, strings.Join(p.selection, " "))
		}
		for i, l := range p.lookups {
			q.nodes += fmt.Sprintf("%s: node(id: %q) { %s }\n", p.job.lookupAlias(i), l.id, l.selection)
		}
	}
	return q
}
