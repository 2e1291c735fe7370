package derive

import (
	"cmp"
	"regexp"
	"strings"
	"time"

	"github.com/prarchive/prarchive/store/model"
)

// Part is an approver's own part in a change. It is "" for one who is independent.
type Part string

// The parts.
const (
	Wrote  Part = "wrote"
	Pushed Part = "pushed"
	Asked  Part = "asked" // an agent opened it for them
)

// people knows who had a part in a pull request up to its landing, and who could push to its repository.
type people struct {
	wrote, pushed, asked, canPush accounts
}

func (p people) partOf(a model.Account) Part {
	switch {
	case a.Login == "":
	case p.asked.has(a):
		return Asked
	case p.wrote.has(a):
		return Wrote
	case p.pushed.has(a):
		return Pushed
	}
	return ""
}

func peopleOf(r *model.Record, landed Landing, changes changes) people {
	p := people{newAccounts(), newAccounts(), newAccounts(), newAccounts()}
	rebased, noWork := newAccounts(), map[string]bool{}
	inTime := func(it *model.Item) bool { return landed.How == "" || it.Seq <= landed.Seq }
	for it := range r.Standing(model.ForcePushed, model.Reviewed) {
		switch {
		case !inTime(it):
		case it.Kind == model.Reviewed && it.FirstStanding().Writes():
			p.canPush.add(it.Who())
		case it.Kind == model.Reviewed:
		case it.Prior != "" && changes.same(it.Prior, it.Subject):
			rebased.add(it.Who())
			noWork[it.Subject] = true
		default:
			p.pushed.add(it.Who())
		}
	}
	for it := range r.Standing(model.Committed) {
		noWork[it.Subject] = noWork[it.Subject] || isMerge(it)
		if !isMerge(it) {
			p.wrote.add(it.Who())
			// A rebase makes whoever did it the committer of every commit.
			if !rebased.has(it.Committer) {
				p.pushed.add(it.Committer)
			}
		}
	}
	p.addPushers(r, landed, changes, noWork)
	p.addAskers(r)
	return p
}

// addPushers goes by the activity of the head's branch. A push that ends on a commit of noWork is no part of the
// change.
func (p people) addPushers(r *model.Record, landed Landing, changes changes, noWork map[string]bool) {
	byForgotten := false
	for _, push := range r.Around.HeadPushes {
		during := push.At >= r.Pull.CreatedAt && (landed.At == "" || push.At <= landed.At)
		if during && push.After != "" && !push.Merges() && !noWork[push.After] &&
			!changes.same(push.Before, push.After) {
			p.pushed.add(push.Actor)
			byForgotten = byForgotten || push.Actor.Type == model.ForgottenAccount
		}
	}
	// A forgotten pusher can be any reviewer whose review has been emptied.
	for it := range r.Standing(model.Reviewed) {
		if byForgotten && it.Detail == "" {
			p.pushed.add(it.Who())
		}
	}
}

var mergeSubject = regexp.MustCompile(`^Merge (?:remote-tracking )?branch `)

// isMerge goes by the message only if the source does not give the commit's parents.
func isMerge(commit *model.Item) bool {
	if parents := model.DetailOf[model.CommitDetail](commit).Parents; parents > 0 {
		return parents > 1
	}
	return mergeSubject.MatchString(commit.Body)
}

var coAuthor = regexp.MustCompile(
	`(?im)^Co-authored-by: *(.*?) *<(?:(?:\d+\+)?([\w-]+)@users\.noreply\.[^>]+|[^>]*)>`)

// agents open pull requests when a person asks them to. Other bots assign people who have asked for nothing.
var agents = strings.Fields("Copilot claude[bot] chatgpt-codex-connector[bot] cursor[bot] devin-ai-integration[bot] " +
	"google-labs-jules[bot]")

// addAskers finds those for whom an agent opened the pull request. It names them in its commits, and assigns them.
func (p people) addAskers(r *model.Record) {
	author := r.Pull.Who()
	if !r.Rules.IsBot(author) {
		return
	}
	for it := range r.Standing(model.Committed, model.Assigned) {
		switch {
		case it.Kind == model.Assigned:
			if author.In(agents) && (it.Who().Is(author) || it.OccurredAt <= r.Pull.CreatedAt.Add(assignedAtOnce)) {
				p.asked.add(model.Account{Login: it.Subject, ID: it.TargetID})
			}
		case r.Rules.IsBot(it.Who()) || it.Who().Login == "":
			for _, match := range coAuthor.FindAllStringSubmatch(it.Body, -1) {
				p.asked.add(model.Account{Login: cmp.Or(match[2], match[1])})
			}
		}
	}
}

// assignedAtOnce is how soon after the opening an assignment still belongs to it.
const assignedAtOnce = time.Minute
