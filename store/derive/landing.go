package derive

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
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
	// Mentioned means that GitHub only told of the commit, and did not say on which branch it is.
	Mentioned bool
}

// BorsMark is what bors puts before the title of a pull request that it has landed.
const BorsMark = "[Merged by Bors] - "

// LandingOf gives the last landing. There can be several, since a merge bot reopens what it reverts.
func LandingOf(r *model.Record) Landing {
	if r.Pull.State == model.Merged {
		return picked(r, merge(r))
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

var ghstackBase = regexp.MustCompile(`^gh/[^/]+/\d+/base$`)

// IsStackBase reports whether a branch is one that ghstack makes for a single pull request. No work stays there.
func IsStackBase(branch string) bool { return ghstackBase.MatchString(branch) }

// picked follows ghstack, which picks a commit onto the main branch and then has GitHub show a merge into a branch that
// it deletes.
func picked(r *model.Record, l Landing) Landing {
	if !IsStackBase(r.Pull.BaseRef) {
		return l
	}
	if r.Found.How != "" {
		l.How, l.SHA, l.Found = LandingKind(r.Found.How), r.Found.SHA, true
		return l
	}
	heads := HeadsOf(r)
	for it := range r.Standing(model.Referenced) {
		if isPushOf(r, heads, it) && it.Earliest().Std().Sub(l.At.Std()).Abs() <= nearPush {
			l.How, l.SHA = LandedByCommit, it.Subject
		}
	}
	return l
}

const (
	// NearClosing is how far from the closing a commit can be and still count. A queue pushes such commits to a staging
	// branch too, and a pull request that fails there is given up much later.
	NearClosing = 7 * 24 * time.Hour
	// nearPush is how far the event that a push causes can be from the push.
	nearPush = 10 * time.Minute
)

// queueFailed matches how the bors bots say that they have thrown a commit out.
var queueFailed = regexp.MustCompile(`(?i)\b(?:build|tests?) (?:failed|timed out)\b|^(?:canceled|timed out)\b`)

func byCommit(r *model.Record) (last Landing) {
	var pushed, closed *model.Item // since it was last reopened
	heads := sync.OnceValue(func() Heads { return HeadsOf(r) })
	for it := range r.Standing(model.Referenced, model.ClosedEvent, model.Reopened, model.RemovedFromMergeQueue,
		model.Commented) {
		switch {
		case it.Kind == model.Reopened:
			pushed, closed = nil, nil
		case it.Kind == model.ClosedEvent:
			closed = it
			if closesAsLanded(r, it) {
				last = Landing{How: LandedByCommit, At: it.Earliest(), SHA: closerOf(it).SHA, By: it.Who(), Seq: it.Seq}
				continue
			}
		case it.Kind == model.Referenced:
			if isPushOf(r, heads(), it) {
				pushed = it
			}
		case pushed != nil && (it.Kind == model.RemovedFromMergeQueue ||
			it.Who().Is(pushed.Who()) && r.Rules.IsBot(it.Who()) && queueFailed.MatchString(it.Body)):
			pushed = nil
		}
		if pushed != nil && closed != nil && last.Seq < closed.Seq && mayHaveLanded(r, pushed, closed) {
			last = Landing{
				How: LandedByCommit, At: closed.Earliest(), SHA: pushed.Subject, By: pushed.Who(), Seq: closed.Seq,
				Mentioned: true,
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

// mayHaveLanded asks the base branch's pushes about a commit that names the pull request. GitHub tells of such a commit
// whichever branch it is pushed to. A push shows only its last commit, so any by the same people at that time will do.
func mayHaveLanded(r *model.Record, pushed, closed *model.Item) bool {
	from, to := min(pushed.Earliest(), closed.Earliest()), max(pushed.Earliest(), closed.Earliest())
	found := r.Finding(pushed.Subject)
	switch {
	case to.Std().Sub(from.Std()) > NearClosing:
		return false
	case found == model.SameChange || found == model.OtherChange || !r.Around.BaseActivity.Covers(from, to):
		return true
	}
	return slices.ContainsFunc(r.Around.BasePushes, func(p model.Push) bool {
		byThem := p.Actor.Login == "" || p.Actor.Is(pushed.Who()) || p.Actor.Is(closed.Who())
		return p.After == pushed.Subject ||
			!p.Merges() && byThem && from.Add(-nearPush) <= p.At && p.At <= to.Add(nearPush)
	})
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
	return c.SHA != "" && r.Finding(c.SHA) != model.NoLanding &&
		(NamesPull(r, c.Message) || c.Message == "" && r.Rules.IsBot(closed.Who()))
}

// isPushOf leaves out the pull request's own commits, which can name it long before anything lands.
func isPushOf(r *model.Record, heads Heads, referenced *model.Item) bool {
	detail, sha := model.DetailOf[model.MentionDetail](referenced), referenced.Subject
	return r.HasName(detail.Repo) && NamesPull(r, cmp.Or(referenced.Body, detail.Headline)) &&
		(sha == "" || heads.Whole(sha) == "" && r.Finding(sha) != model.NoLanding)
}

// Each of these gives a repository, which may be empty, and a number.
var (
	inSubject = regexp.MustCompile(
		`^(?:Auto merge of|Rollup merge of|Merge(?: pull request| PR)?) ([\w.-]+/[\w.-]+)?#(\d{1,9})\b`)
	atEnd     = regexp.MustCompile(`\(([\w.-]+/[\w.-]+)?#(\d{1,9})\)$`)
	inTrailer = regexp.MustCompile(
		`(?im)^(?:(?:Pull Request resolved|PR-URL|Pull-Request):|\(Merged from) +` +
			`https?://[^/\s]+/([\w.-]+/[\w.-]+)/pull/(\d{1,9})/?\)?\s*$`)
	inBatch = regexp.MustCompile(` ()#(\d{1,9})`)
	batch   = regexp.MustCompile(`^Merge(?: #\d{1,9})+$`)
)

// ClaimedBy lists the pull requests that a commit's message says that it is. "Closes #12" says no such thing.
// A Ref has no repository if the message names none.
func ClaimedBy(message string) (refs []model.Ref) {
	subject, rest, _ := strings.Cut(message, "\n")
	subject = strings.TrimSpace(subject)
	matches := inTrailer.FindAllStringSubmatch(rest, -1)
	if strings.Contains(subject, "r=<try>") {
		return nil
	}
	if batch.MatchString(subject) {
		matches = inBatch.FindAllStringSubmatch(subject, -1)
	} else if first := inSubject.FindStringSubmatch(subject); first != nil {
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
