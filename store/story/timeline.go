package story

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/prarchive/prarchive/store/model"
)

// Entry is one thing that happened.
type Entry struct {
	Anchor     string     `json:"anchor"`
	Kind       model.Kind `json:"kind"`
	ID         int64      `json:"github_id,omitzero"`
	OccurredAt model.Time `json:"occurred_at"`
	Actor      string     `json:"actor"`
	Subject    string     `json:"subject,omitzero"`
	Summary    string     `json:"summary"` // what the actor did, in words
	Text
	GoneAt     model.Time `json:"gone_at,omitzero"`
	CompareURL string     `json:"compare_url,omitzero"`
	Threads    []Thread   `json:"threads,omitempty"`
	// These three are of a force-push. The last two need a sync with git.
	Before    string `json:"before_sha,omitzero"`
	Change    string `json:"change,omitzero"`
	Interdiff string `json:"interdiff,omitzero"`

	Day      string    `json:"-"` // all that a listing gives of the time
	Source   model.Ref `json:"-"` // of a cross-reference
	ReviewID int64     `json:"-"` // of a review comment
	Aliases  []string  `json:"-"` // the anchors of items that it stands for
	Deletion Deletion  `json:"-"`
	// These two mark, in a story of the past, what was different afterwards.
	GoneLater model.Time `json:"-"`
	// PushedLater marks a commit that is dated before the story's moment, but may have come with a later force-push.
	PushedLater bool `json:"-"`
	// Undated marks, in a story of the past, an entry whose time is not known well enough to tell.
	Undated bool `json:"-"`
	// Quote is the end of the Summary, if that is a commit's headline or the title of a cross-reference's source.
	Quote string `json:"-"`

	origin model.Repo // the other repository that it comes from, if any
}

// Thread is a conversation about a line.
type Thread struct {
	Path     string  `json:"path"`
	Line     int     `json:"line,omitzero"`
	Hunk     string  `json:"diff_hunk"`
	Resolved bool    `json:"resolved"` // as of the last read: GitHub does not say since when
	Comments []Entry `json:"comments"`

	SHA string `json:"-"` // the commit that it was begun on
	// Outdated is set by Diff, if the code that it is about is not there any more.
	Outdated bool `json:"-"`
}

// When is the time for a reader: to the minute, or the day if no more is known.
func (e Entry) When() string { return cmp.Or(Minute(e.OccurredAt), e.Day) }

// Minute spells a time as 2026-02-27 18:04.
func Minute(t model.Time) string { return strings.Replace(string(t[:min(len(t), 16)]), "T", " ", 1) }

// Quiet reports whether GitHub's own page leaves such an entry out.
func (e Entry) Quiet() bool {
	return e.Kind == "mentioned" || e.Kind == "subscribed" || e.Kind == "unsubscribed"
}

// Written reports whether its body is someone's text, as opposed to a commit's message.
func (e Entry) Written() bool { return e.Kind.Info().Text || e.Kind == model.ReviewDismissed }

// Gone says how it vanished, or gives "".
func (e Entry) Gone() string {
	switch {
	case e.GoneAt == "":
		return ""
	case e.Kind == model.Committed:
		return "force-pushed away"
	}
	return "deleted"
}

func (t builder) timeline() []Entry {
	entries := make([]Entry, 0, len(t.Items))
	var comments []*model.Item
	for i := range t.Items {
		it := &t.Items[i]
		switch {
		case it.Earliest() > t.at:
		case it.Kind == model.ReviewComment:
			comments = append(comments, it)
		// GitHub records a closed event with every merge, and showing it would only confuse.
		case it.Kind != model.ClosedEvent || t.Pull.MergedAt == "" || it.OccurredAt < t.Pull.MergedAt.Add(-closeSlack):
			entries = append(entries, t.entry(it))
		case len(entries) > 0:
			last := &entries[len(entries)-1]
			last.Aliases = append(last.Aliases, strings.TrimPrefix(it.Anchor, "~"))
		}
	}
	return t.placeThreads(t.placeUndated(entries), comments)
}

const closeSlack = 5 * time.Second

func (t builder) entry(it *model.Item) Entry {
	e := Entry{
		Anchor: strings.TrimPrefix(it.Anchor, "~"), Kind: it.Kind, ID: it.ID, OccurredAt: it.OccurredAt,
		Actor: t.name(it.Actor, it.Origin), Subject: it.Subject,
		Text: t.text(it), GoneAt: t.past(it.GoneAt.Time()), ReviewID: it.ReviewID, Deletion: t.deletion(it),
	}
	if e.GoneAt == "" {
		e.GoneLater = it.GoneAt.Time()
	}
	if it.OccurredAt == "" {
		e.Day = strings.Replace(model.DetailOf[model.MentionDetail](it).Date, "T", " ", 1)
	}
	switch it.Kind {
	case model.Reviewed:
		e.Subject = t.reviews.StateAt(it, t.at)
	case model.Committed:
		e.Actor = cmp.Or(it.Actor.Login, model.DetailOf[model.CommitDetail](it).Author.Name)
	case model.CrossReferenced:
		e.Source, _ = model.ParseRef(it.Subject)
		e.origin = t.foreign(e.Source.Repo, model.DetailOf[model.ReferenceDetail](it).Visibility)
	case model.Referenced:
		detail := model.DetailOf[model.MentionDetail](it)
		e.origin = t.foreign(detail.Repo, detail.Visibility)
	case model.ForcePushed, model.BaseForcePushed:
		// REST does not give the hash that a push replaced, and then the last head that is known stands in.
		before := cmp.Or(it.Prior, t.lastHeads[it.Kind])
		e.Before = it.Prior
		t.lastHeads[it.Kind] = it.Subject
		if before != "" && it.Subject != "" {
			e.CompareURL = fmt.Sprintf("https://%s/%s/compare/%s..%s", t.host(), t.Repo.Name, before, it.Subject)
		}
	}
	e.Summary, e.Quote = summary(it, e.Subject), quote(it)
	if e.Quote != "" {
		e.Summary += ": " + e.Quote
	}
	return e
}

// foreign gives the zero Repo for the record's own.
func (t builder) foreign(name string, visibility model.Visibility) model.Repo {
	if name == "" || t.HasName(name) {
		return model.Repo{}
	}
	return model.Repo{Name: name, Visibility: visibility}
}

func quote(it *model.Item) (text string) {
	switch it.Kind {
	case model.Committed, model.Referenced:
		text, _, _ = strings.Cut(cmp.Or(it.Body, model.DetailOf[model.MentionDetail](it).Headline), "\n")
	case model.CrossReferenced:
		text = model.DetailOf[model.ReferenceDetail](it).Title
	}
	return strings.TrimSpace(text)
}

var verdicts = map[string]string{
	model.Approved: "approved", model.ChangesRequested: "requested changes",
	model.Dismissed: "reviewed (later dismissed)",
}

// Short is a hash as people quote it.
func Short(sha string) string { return sha[:min(len(sha), 7)] }

func summary(it *model.Item, subject string) string {
	phrase := it.Kind.Info().Phrase
	switch it.Kind {
	case model.Reviewed:
		return cmp.Or(verdicts[subject], phrase)
	case model.Unknown:
		return cmp.Or(strings.TrimPrefix(it.Body, it.Actor.Name()+" "), phrase)
	case model.Committed, model.Referenced, model.MergedEvent, model.CommitCommented:
		subject = Short(subject)
	case model.ForcePushed, model.BaseForcePushed:
		subject = Short(subject)
		if it.Prior != "" {
			phrase = strings.Replace(phrase, " to ", " from "+Short(it.Prior)+" to ", 1)
		}
	case model.Renamed:
		subject = fmt.Sprintf("“%s” (was “%s”)", subject, it.Prior)
	case model.ReviewRequested, model.ReviewRequestRemoved:
		subject = cmp.Or(subject, "a team or a deleted account")
	}
	return strings.Replace(phrase, "%s", cmp.Or(subject, "(not known)"), 1)
}

// placeThreads puts each thread under the review that began it, or else by itself at its time.
func (t builder) placeThreads(entries []Entry, comments []*model.Item) []Entry {
	var firsts []*model.Item
	threads := map[int64]*Thread{}
	for _, c := range comments {
		id := cmp.Or(c.ThreadID, c.ID)
		if threads[id] == nil {
			threads[id], firsts = &Thread{Path: c.Path, Line: c.Line, Hunk: c.Hunk, SHA: c.SHA}, append(firsts, c)
		}
		thread := threads[id]
		thread.Comments = append(thread.Comments, t.entry(c))
		if c.GoneAt == 0 {
			thread.Resolved = c.Resolved && t.at == model.EndOfTime
		}
	}
	reviews := map[int64]*Entry{}
	for i := range entries {
		if e := &entries[i]; e.Kind == model.Reviewed && reviews[e.ID] == nil {
			reviews[e.ID] = e
		}
	}
	var apart []Entry
	for _, first := range firsts {
		thread := *threads[cmp.Or(first.ThreadID, first.ID)]
		if review := reviews[first.ReviewID]; review != nil {
			review.Threads = append(review.Threads, thread)
			continue
		}
		alone := thread.Comments[0]
		alone.GoneLater, alone.ReviewID = "", 0
		alone.Anchor = "thread-" + alone.Anchor
		alone.Summary = "commented on the diff"
		alone.Text = Text{}
		alone.GoneAt = ""
		alone.Threads = []Thread{thread}
		apart = append(apart, alone)
	}
	return insertByTime(entries, apart)
}

// insertByTime puts each of some more entries after the last one that is not later, or at the end if it has no time.
// It works from the back, because the dates of commits are not in order.
func insertByTime(entries, more []Entry) []Entry {
	when := func(e Entry) model.Time { return cmp.Or(e.OccurredAt, model.EndOfTime) }
	slices.SortStableFunc(more, func(a, b Entry) int { return cmp.Compare(when(a), when(b)) })
	var tail []Entry
	for _, e := range slices.Backward(more) {
		for last := len(entries) - 1; last >= 0 && entries[last].OccurredAt > when(e); last-- {
			tail, entries = append(tail, entries[last]), entries[:last]
		}
		tail = append(tail, e)
	}
	slices.Reverse(tail)
	return append(entries, tail...)
}

// Tail gives the last lines of the hunk, which are those that the thread is about.
func (t Thread) Tail(lines int) []string {
	if t.Hunk == "" {
		return nil
	}
	all := strings.Split(strings.ReplaceAll(t.Hunk, "\r", ""), "\n")
	return all[max(len(all)-lines, 0):]
}

// Place is the file and the line.
func (t Thread) Place() string {
	if t.Line == 0 {
		return cmp.Or(t.Path, "a file")
	}
	return fmt.Sprintf("%s:%d", t.Path, t.Line)
}

// Top gives the lines of the hunk that Tail leaves out.
func (t Thread) Top(tail int) []string {
	all := t.Tail(len(t.Hunk) + 1)
	return all[:max(len(all)-tail, 0)]
}
