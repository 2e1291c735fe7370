package derive

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/prarchive/prarchive/store/model"
)

// GitHub only knows of its own merges. A merge bot, or a maintainer's script, pushes a commit and closes the pull
// request.

// LandingKind says what shows that a pull request has landed.
type LandingKind string

// The ways to land.
const (
	LandedByMerge  LandingKind = "merged"
	LandedByCommit LandingKind = "commit" // it was closed, with a commit that says that it is this pull request
	LandedByPatch  LandingKind = "patch"  // it was closed, and its change is on the branch
)

// Landing is zero for a pull request that never landed.
type Landing struct {
	How   LandingKind
	At    model.Time
	SHA   string // on the branch
	By    model.Account
	Head  string // the pull request's head at the time
	Seq   int    // the place of its event in the timeline, which orders what happened within one second
	Found bool   // only the branch shows it
}

// BorsMark is what bors puts before the title of a pull request that it has landed.
const BorsMark = "[Merged by Bors] - "

// LandingOf gives the last landing. There can be several, since a merge bot reopens what it reverts.
func LandingOf(r *model.Record) Landing {
	if r.Pull.State == model.Merged {
		return merge(r)
	}
	l := byCommit(r)
	if l.How == "" && r.Found.How != "" && r.Pull.State == model.Closed {
		return Landing{
			How: LandingKind(r.Found.How), At: r.Found.At, SHA: r.Found.SHA, Head: r.Pull.HeadSHA, Seq: len(r.Items),
			Found: true,
		}
	}
	if l.How == "" {
		return l
	}
	l.Head = r.Pull.HeadSHA
	for it := range r.Standing(model.Reopened) {
		if it.Seq > l.Seq {
			l.Head = HeadsOf(r).At(l.Seq, l.At)
			break
		}
	}
	return l
}

// merge prefers the event's hash, because the merge_sha of an old pull request is a test merge that is on no branch.
func merge(r *model.Record) Landing {
	p := &r.Pull
	l := Landing{
		How: LandedByMerge, At: p.MergedAt, SHA: p.MergeSHA, By: p.MergedBy, Head: p.HeadSHA, Seq: len(r.Items),
	}
	for it := range r.Standing(model.MergedEvent) {
		l.At = cmp.Or(p.MergedAt, it.Earliest())
		l.SHA = cmp.Or(it.Subject, l.SHA)
		l.By = cmp.Or(p.MergedBy, it.Who())
		l.Seq = it.Seq
	}
	return l
}

// nearClosing is how far from the closing a commit can be and still count. A queue pushes such commits to a staging
// branch too, and a pull request that fails there is given up much later.
const nearClosing = 7 * 24 * time.Hour

func byCommit(r *model.Record) (last Landing) {
	var pushed, closed *model.Item // since it was last reopened
	for it := range r.Standing(model.Referenced, model.ClosedEvent, model.Reopened) {
		switch {
		case it.Kind == model.Reopened:
			pushed, closed = nil, nil
		case it.Kind == model.ClosedEvent:
			closed = it
			if closesAsLanded(r, it) {
				last = Landing{How: LandedByCommit, At: it.Earliest(), SHA: closerOf(it).SHA, By: it.Who(), Seq: it.Seq}
				continue
			}
		case isPushOf(r, it):
			pushed = it
		}
		if pushed != nil && closed != nil && last.Seq < closed.Seq &&
			pushed.Earliest().Std().Sub(closed.Earliest().Std()).Abs() <= nearClosing {
			last = Landing{
				How: LandedByCommit, At: closed.Earliest(), SHA: pushed.Subject, By: pushed.Who(), Seq: closed.Seq,
			}
		}
	}
	if last.How == "" && r.Pull.State == model.Closed && strings.HasPrefix(r.Pull.Title, BorsMark) {
		closed = cmp.Or(closed, &model.Item{Seq: len(r.Items)})
		last = Landing{
			How: LandedByCommit, At: cmp.Or(r.Pull.ClosedAt, closed.Earliest()), By: closed.Who(), Seq: closed.Seq,
		}
	}
	return last
}

// closer is the commit that closed a pull request.
type closer struct {
	SHA     string `json:"oid"`
	Message string `json:"message"`
}

func closerOf(closed *model.Item) closer {
	detail := model.DetailOf[struct {
		GraphQL closer `json:"closer"`
		REST    string `json:"commit_id"`
	}](closed)
	return cmp.Or(detail.GraphQL, closer{SHA: detail.REST})
}

// closesAsLanded takes a bot's word if the message is not known, as it never is through REST.
func closesAsLanded(r *model.Record, closed *model.Item) bool {
	c := closerOf(closed)
	return c.SHA != "" && (NamesPull(r, c.Message) || c.Message == "" && r.Rules.IsBot(closed.Who()))
}

func isPushOf(r *model.Record, referenced *model.Item) bool {
	detail := model.DetailOf[model.MentionDetail](referenced)
	return r.HasName(detail.Repo) && NamesPull(r, cmp.Or(referenced.Body, detail.Headline))
}

// Each of these gives a repository, which may be empty, and a number.
var (
	inSubject = regexp.MustCompile(
		`^(?:Auto merge of|Rollup merge of|Merge(?: pull request| PR)?) ([\w.-]+/[\w.-]+)?#(\d{1,9})\b`)
	atEnd     = regexp.MustCompile(`\(([\w.-]+/[\w.-]+)?#(\d{1,9})\)$`)
	inTrailer = regexp.MustCompile(
		`(?im)^(?:Pull Request resolved|PR-URL|Pull-Request): +https?://[^/\s]+/([\w.-]+/[\w.-]+)/pull/(\d{1,9})/?\s*$`)
)

// ClaimedBy lists the pull requests that a commit's message says that it is. "Closes #12" says no such thing.
// A Ref has no repository if the message names none.
func ClaimedBy(message string) (refs []model.Ref) {
	subject, rest, _ := strings.Cut(message, "\n")
	subject = strings.TrimSpace(subject)
	matches := inTrailer.FindAllStringSubmatch(rest, -1)
	if first := inSubject.FindStringSubmatch(subject); first != nil {
		matches = [][]string{first} // The rest of a merge's message quotes other texts.
	} else if last := atEnd.FindStringSubmatch(subject); last != nil {
		matches = append(matches, last)
	}
	for _, match := range matches {
		number, _ := strconv.Atoi(match[2]) // The patterns allow at most nine digits.
		refs = append(refs, model.Ref{Repo: match[1], Number: number})
	}
	return refs
}

// NamesPull reports whether a commit's message says that it is a record's pull request.
func NamesPull(r *model.Record, message string) bool {
	return slices.ContainsFunc(ClaimedBy(message), func(ref model.Ref) bool {
		return ref.Number == r.Pull.Number && (ref.Repo == "" || r.HasName(ref.Repo))
	})
}
