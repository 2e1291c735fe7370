// Package migrationarchive reads GitHub's migration archives, which are also what the export of an account gives.
//
// They have no ids. Every record, account and repository is named by its web address.
package migrationarchive

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/prarchive/prarchive/scrape/importer/format"
	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/store/model"
)

const lacks = "a migration archive has no commits, cross-references, files, size, checks or earlier texts"

// record has the fields of every type that is read.
type record struct {
	Type      string     `json:"type"`
	URL       string     `json:"url"`
	Pull      string     `json:"pull_request"`
	User      string     `json:"user"`
	Title     string     `json:"title"`
	Body      string     `json:"body"`
	CreatedAt model.Time `json:"created_at"`
	pullFields
	eventFields
	reviewFields
	AssetURL  string `json:"asset_url"`
	AssetType string `json:"asset_content_type"`
	FileURL   string `json:"file_url"`
	FileType  string `json:"file_content_type"`
}

type pullFields struct {
	Base      branch     `json:"base"`
	Head      branch     `json:"head"`
	Milestone string     `json:"milestone"`
	Labels    []string   `json:"labels"`
	Assignees []string   `json:"assignees"`
	Draft     *bool      `json:"work_in_progress"`
	ClosedAt  model.Time `json:"closed_at"`
	MergedAt  model.Time `json:"merged_at"`
	MergeSHA  string     `json:"merge_commit_sha"`
}

type branch struct {
	Ref  string `json:"ref"`
	SHA  string `json:"sha"`
	Repo string `json:"repo"`
}

type eventFields struct {
	Event          string `json:"event"`
	Actor          string `json:"actor"`
	Subject        string `json:"subject"`
	Label          string `json:"label_name"`
	MilestoneTitle string `json:"milestone_title"`
	CommitID       string `json:"commit_id"`
	CommitRepo     string `json:"commit_repository"`
	TitleWas       string `json:"title_was"`
	TitleIs        string `json:"title_is"`
	Before         string `json:"before_commit_oid"`
	After          string `json:"after_commit_oid"`
}

type reviewFields struct {
	State          jsontext.Value `json:"state"` // a milestone's is a word
	HeadSHA        string         `json:"head_sha"`
	SubmittedAt    model.Time     `json:"submitted_at"`
	Review         string         `json:"pull_request_review"`
	Thread         string         `json:"pull_request_review_thread"`
	InReplyTo      jsontext.Value `json:"in_reply_to"`
	Path           string         `json:"path"`
	Hunk           string         `json:"diff_hunk"`
	OriginalCommit string         `json:"original_commit_id"`
	Line           int            `json:"line"`
	OriginalLine   int            `json:"original_line"`
	ResolvedAt     model.Time     `json:"resolved_at"`
}

var reviewStates = map[string]string{"1": "commented", "30": "changes_requested", "40": "approved", "50": "dismissed"}

// pending reviews are private drafts, and are left out.
const pending = "0"

func (r *record) state() string { return strings.TrimSuffix(strings.Trim(string(r.State), `"`), ".0") }

// idOf gives the number that ends an address.
func idOf(address string) int64 {
	// With none, the item is left out.
	id, _ := strconv.ParseInt(address[len(strings.TrimRight(address, "0123456789")):], 10, 64)
	return id
}

// nameOf gives the last part of an address.
func nameOf(address string) string {
	name := address[strings.LastIndex(address, "/")+1:]
	if plain, err := url.PathUnescape(name); err == nil {
		return plain
	}
	return name
}

func accountAt(address string) model.Account {
	if _, team, ok := strings.Cut(address, "/orgs/"); ok {
		return model.Account{Login: strings.Replace(team, "/teams/", "/", 1), Type: model.Team}
	}
	return model.NewAccount(nameOf(address), 0, "user")
}

// snapshot converts all the records of one pull request. Milestones gives their titles by address.
func snapshot(repo model.Repo, number int, records []record, milestones map[string]string) *model.Snapshot {
	s := &model.Snapshot{
		Source: model.Migration, Repo: repo, Gaps: []model.Gap{{Reason: model.GapSource, Detail: lacks}},
		Lists: model.ListComments | model.ListReviews | model.ListReviewComments | model.ListEvents | model.ListPushes,
	}
	s.Pull = model.Pull{Number: number, Silent: s.Pull.Empty()}
	threads := threadsOf(records)
	for i := range records {
		var it model.Item
		r := &records[i]
		switch r.Type {
		case "pull_request":
			r.fillPull(&s.Pull, milestones)
		case "issue_comment":
			it = r.text(model.Commented)
		case "issue_event":
			it = r.event()
		case "pull_request_review":
			if r.state() != pending {
				it = r.text(model.Reviewed)
				it.OccurredAt = cmp.Or(r.SubmittedAt, r.CreatedAt)
				it.Subject = reviewStates[r.state()]
				it.SHA = r.HeadSHA
			}
		case "pull_request_review_comment":
			it = threads.comment(r)
		}
		if it.ID != 0 {
			s.Items = append(s.Items, it)
		}
	}
	format.Finish(s)
	for i := range s.Items {
		if it := &s.Items[i]; threads.described[it.ID] && it.Kind == model.ReviewComment {
			it.Silent &^= model.FieldResolved
		}
	}
	return s
}

func (r *record) fillPull(p *model.Pull, milestones map[string]string) {
	*p = model.Pull{
		Number: p.Number, Title: r.Title, Body: r.Body, State: model.Open, Author: accountAt(r.User),
		CreatedAt: r.CreatedAt, ClosedAt: cmp.Or(r.ClosedAt, r.MergedAt), MergedAt: r.MergedAt,
		BaseRef: r.Base.Ref, BaseSHA: r.Base.SHA, HeadRef: r.Head.Ref, HeadSHA: r.Head.SHA,
		HeadRepo:  format.RepoAt(r.Head.Repo).Name,
		Milestone: milestones[r.Milestone], Draft: r.Draft != nil && *r.Draft,
	}
	switch {
	case r.MergedAt >= "2017": // Before that, merge_commit_sha can still be the test merge.
		p.State, p.MergeSHA = model.Merged, r.MergeSHA
	case r.MergedAt != "":
		p.State = model.Merged
	case r.ClosedAt != "":
		p.State = model.Closed
	}
	for _, address := range r.Labels {
		_, name, _ := strings.Cut(strings.TrimPrefix(address, r.Base.Repo), "/labels/")
		p.Labels = append(p.Labels, model.Label{Name: nameOf(strings.ReplaceAll(name, "/", "%2F"))})
	}
	for _, address := range r.Assignees {
		p.Assignees = append(p.Assignees, accountAt(address))
	}
	p.Silent = p.Empty() &^ (model.FieldActor | model.FieldBody | model.FieldClosed | model.FieldMerged)
	for field, known := range map[model.Field]bool{
		model.FieldMilestone: r.Milestone == "", model.FieldDraft: r.Draft != nil, model.FieldLabels: r.Labels != nil,
		model.FieldAssignees: r.Assignees != nil,
	} {
		if known {
			p.Silent &^= field
		}
	}
}

func (r *record) text(kind model.Kind) model.Item {
	it := model.NewItem(kind, idOf(r.URL))
	it.OccurredAt, it.Actor, it.Body = r.CreatedAt, accountAt(r.User), r.Body
	return it
}

func (r *record) event() model.Item {
	it := model.NewItem(cmp.Or(model.KindOfEvent(r.Event), model.Unknown), idOf(r.URL))
	it.OccurredAt, it.Actor = r.CreatedAt, accountAt(r.Actor)
	switch it.Kind {
	case model.Labeled, model.Unlabeled, model.Milestoned, model.Demilestoned:
		it.Subject = r.Label + r.MilestoneTitle
	case model.Renamed, model.BaseChanged:
		it.Subject, it.Prior = r.TitleIs, r.TitleWas
	case model.ForcePushed, model.BaseForcePushed:
		it.Subject, it.Prior = r.After, r.Before
	case model.Assigned, model.Unassigned, model.ReviewRequested, model.ReviewRequestRemoved:
		it.Subject = accountAt(r.Subject).Login
	case model.MergedEvent:
		it.Subject = r.CommitID
	case model.Referenced:
		it.Subject, it.Detail = r.CommitID, source.Detail(&model.MentionDetail{Repo: format.RepoAt(r.CommitRepo).Name})
	case model.ClosedEvent:
		it.Detail = source.Detail(&struct {
			Commit string `json:"commit_id,omitzero"`
		}{r.CommitID})
	}
	return it
}

// threads holds what a review comment takes from other records.
type threads struct {
	byURL     map[string]*record
	first     map[string]int64 // each thread's first comment, by the thread's address
	described map[int64]bool   // the comments whose thread has a record
}

func threadsOf(records []record) threads {
	t := threads{map[string]*record{}, map[string]int64{}, map[int64]bool{}}
	for i, r := range records {
		t.byURL[r.URL] = &records[i]
		if r.Type == "pull_request_review_comment" && r.Thread != "" {
			t.first[r.Thread] = min(cmp.Or(t.first[r.Thread], idOf(r.URL)), idOf(r.URL))
		}
	}
	return t
}

// comment gives the zero Item for one in a pending review.
func (t threads) comment(r *record) model.Item {
	if review := t.byURL[r.Review]; r.state() == pending || review != nil && review.state() == pending {
		return model.Item{}
	}
	it := r.text(model.ReviewComment)
	it.ReviewID, it.Path, it.Hunk, it.SHA = idOf(r.Review), r.Path, r.Hunk, r.OriginalCommit
	it.ThreadID = cmp.Or(t.first[r.Thread], idOf(strings.Trim(string(r.InReplyTo), `"`)), it.ID)
	if thread := t.byURL[r.Thread]; thread != nil {
		it.Line = cmp.Or(thread.Line, thread.OriginalLine)
		it.Resolved = thread.ResolvedAt != ""
		t.described[it.ID] = true
	}
	return it
}

// issue dates the record by the last thing that it tells of.
func (r *record) issue() model.Issue {
	one := model.Issue{
		Ref: model.Ref{Repo: format.RepoAt(r.URL).Name, Number: int(idOf(r.URL))}, Title: r.Title, Body: r.Body,
		Author: accountAt(r.User), State: model.Open, CreatedAt: r.CreatedAt, UpdatedAt: max(r.CreatedAt, r.ClosedAt),
		ClosedAt: r.ClosedAt,
	}
	if r.ClosedAt != "" {
		one.State = model.Closed
	}
	for _, label := range r.Labels {
		one.Labels = append(one.Labels, nameOf(label))
	}
	return one
}
