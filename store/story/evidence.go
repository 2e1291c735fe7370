package story

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/derive"
	"github.com/prarchive/prarchive/store/model"
)

// Landing says how a pull request's work reached its branch.
type Landing struct {
	At  model.Time `json:"landed_at"`
	How string     `json:"landed_how"`
	SHA string     `json:"landed_sha,omitzero"`
	By  string     `json:"landed_by,omitzero"`
	// These are NULL in the merges view if they are left out.
	RequiredApprovals *int   `json:"required_approvals,omitzero"`
	RulesMet          *bool  `json:"rules_met,omitzero"`
	RulesMissed       string `json:"rules_missed,omitzero"`
	// These depend on the rest of the repository, so the store sets them.
	Verdict    string     `json:"verdict"`
	ReleasedIn string     `json:"released_in,omitzero"`
	ReleasedAt model.Time `json:"released_at,omitzero"`

	OnlyDay bool `json:"-"` // the source has no time of day, so At is the start of the day
}

// When is the time for a reader, and no more exact than it is known.
func (l Landing) When() string {
	if l.OnlyDay {
		return l.At.Day()
	}
	return Minute(l.At)
}

// Approval is a row of the approvals view, as it stood at the story's moment.
type Approval struct {
	Approver    string      `json:"approver"`
	How         string      `json:"how"`
	SHA         string      `json:"sha,omitzero"`
	At          model.Time  `json:"occurred_at"`
	WithdrawnAt model.Time  `json:"withdrawn_at,omitzero"`
	Insider     *bool       `json:"insider"` // the store sets it; nil if it cannot be told
	Bearing     string      `json:"bearing,omitzero"`
	Why         derive.Why  `json:"why,omitzero"`
	Part        derive.Part `json:"part,omitzero"`
	Anchor      string      `json:"anchor"`
	ID          int64       `json:"-"` // of the comment or the review
	// ChangedAt is when the pull request stopped being the change that was approved.
	ChangedAt model.Time `json:"-"`
}

// Push is a push to the pull request's own branch. These are only archived if a verdict needed them.
type Push struct {
	At     model.Time `json:"occurred_at"`
	Actor  string     `json:"actor,omitzero"`
	How    string     `json:"how"`
	Before string     `json:"before_sha,omitzero"`
	After  string     `json:"after_sha"`
}

// Stands reports whether the approval stood at the landing, or stands at the story's moment if nothing has landed.
func (a Approval) Stands() bool {
	return a.Bearing != string(derive.Absent) && (a.Bearing != "" || a.WithdrawnAt == "")
}

func (t builder) addEvidence(s *Story) {
	s.Head = t.Pull.HeadSHA
	if t.at != model.EndOfTime {
		s.Head = derive.HeadsOf(t.Record).At(t.seqAt(), t.at)
	}
	if l := t.facts.Landing; l.How != "" && l.At <= t.at {
		s.Landing, s.Head = &Landing{At: l.At, How: string(l.How), SHA: l.SHA, By: l.By.Login}, l.Head
		s.Landing.OnlyDay = l.At != "" && t.onlyDayOf(l.At)
		rules := t.facts.Protection
		s.Landing.RequiredApprovals, s.Landing.RulesMissed = rules.Approvals, rules.Missed
		if rules.Met != nil {
			s.Landing.RulesMet = new(*rules.Met == 1)
		}
		s.Audit = t.facts.Audit
		s.ChecksAtMerge = derive.ChecksAtMerge(t.facts)
		s.notPassed = derive.ChecksNotPassed(t.facts)
	}
	for _, a := range t.facts.Approvals {
		if s.Landing == nil {
			a.Bearing, a.Why = "", ""
		}
		if a.At <= t.at {
			s.Approvals = append(s.Approvals, Approval{
				Approver: a.Approver.Name(), How: string(a.How), SHA: a.SHA, At: a.At,
				WithdrawnAt: t.past(a.WithdrawnAt),
				Bearing:     string(a.Bearing), Anchor: strings.TrimPrefix(a.Anchor, "~"), ID: a.ID,
				ChangedAt: t.past(a.ChangedAt), Why: a.Why, Part: a.Part,
			})
		}
	}
	s.uncounted = slices.DeleteFunc(slices.Clone(t.facts.Uncounted),
		func(u derive.Uncounted) bool { return u.At > t.at })
	for _, p := range t.Around.HeadPushes {
		if p.At <= t.at && p.After != "" {
			s.Pushes = append(s.Pushes, Push{p.At, p.Actor.Login, p.How, p.Before, p.After})
		}
	}
}

// seqAt is the place in the timeline that the story's moment has.
func (t builder) seqAt() (seq int) {
	for i := range t.Items {
		if it := &t.Items[i]; it.InTimeline() && it.Earliest() != "" && it.Earliest() <= t.at {
			seq = it.Seq
		}
	}
	return seq
}

// Fact is one line of a pull request's evidence.
type Fact struct {
	Label, Text string
	Anchor      string // of the entry that shows it, if there is one
	Notable     bool   // an auditor would look twice
}

// Evidence says who approved which commit and how, what changed afterwards, how the checks stood, and who landed it.
func (s *Story) Evidence() (all []Fact) {
	if l := s.Landing; l != nil {
		all = append(all, Fact{Label: "Verdict", Text: s.verdictWords(), Notable: l.Verdict != "approved"})
	}
	for _, a := range s.Approvals {
		all = append(all, Fact{Label: "Approval", Text: s.describe(a), Anchor: a.Anchor})
	}
	all = append(all, s.notCounted()...)
	for _, p := range s.Pushes {
		text := Minute(p.At) + " " + cmp.Or(p.Actor, "someone") + " pushed " + Short(p.After)
		all = append(all, Fact{Label: "Push", Text: text})
	}
	all = append(all, s.afterwards()...)
	if s.Landing == nil {
		return all
	}
	checks := Fact{Label: "Checks", Text: cmp.Or(s.ChecksAtMerge, "none archived"), Notable: len(s.notPassed) > 0}
	if checks.Notable {
		checks.Text += ": " + strings.Join(s.notPassed, ", ")
	}
	all = append(append(append(all, checks), s.Landing.rules()...), Fact{Label: "Landed", Text: s.landed()})
	if l := s.Landing; l.ReleasedIn != "" {
		all = append(all, Fact{Label: "Released", Text: "in " + l.ReleasedIn + ", on " + Minute(l.ReleasedAt)})
	}
	for _, caution := range []struct {
		count *int
		text  string
	}{
		{s.Audit.ChangeRequests, "a request for changes stood"}, {s.Audit.UnresolvedThreads, "threads are unresolved"},
		{s.Audit.SelfMerged, "its author landed it"}, {s.Audit.ApproverCommitted, "an approver also committed"},
	} {
		if caution.count != nil && *caution.count > 0 {
			all = append(all, Fact{Label: "Note", Text: caution.text, Notable: true})
		}
	}
	return all
}

var (
	approvalWays = map[string]string{
		"review": "a review", "ack": "an ACK", "word": "an ACK with no hash", "command": "a command",
		"rule": "words that the rules name",
	}
	landingWays = map[string]string{
		"merged": "merged", "commit": "closed by its commit", "patch": "found on the branch by its patch",
	}
)

func (s *Story) describe(a Approval) string {
	standing := "not known to be an insider"
	if a.Insider != nil {
		standing = map[bool]string{true: "insider", false: "outsider"}[*a.Insider]
	}
	text := fmt.Sprintf("%s (%s) approved %s by %s on %s", a.Approver, standing,
		cmp.Or(Short(a.SHA), "an unknown commit"), approvalWays[a.How], Minute(a.At))
	switch {
	case a.Why == derive.TakenBack:
	case a.Why != "":
		text += "; " + derive.Whys[a.Why].Words
	case a.WithdrawnAt == "" && a.ChangedAt != "":
		text += "; the code has changed since"
	}
	if a.Part != "" {
		text += "; " + a.Approver + " " + partWords[a.Part]
	}
	if a.WithdrawnAt != "" {
		text += "; withdrawn on " + Minute(a.WithdrawnAt)
	}
	return text
}

// afterwards lists the pushes that follow the last approval which stands. It prefers one that is of the present code.
func (s *Story) afterwards() (pushes []Fact) {
	var last *Approval
	for _, a := range s.Approvals {
		if a.Stands() && (last == nil || last.SHA != s.Head && (last.ChangedAt != "" || a.ChangedAt == "")) {
			last = &a
		}
	}
	switch {
	case last == nil:
		return nil
	case last.SHA == s.Head:
		return []Fact{{Label: "Afterwards", Text: "nothing changed"}}
	}
	start := slices.IndexFunc(s.Timeline, func(e Entry) bool { return e.Anchor == last.Anchor })
	after := slices.DeleteFunc(slices.Clone(s.Timeline[start+1:]), func(e Entry) bool {
		return e.Kind != model.ForcePushed && e.Kind != model.Committed ||
			s.Landing != nil && e.OccurredAt > s.Landing.At
	})
	notable := last.ChangedAt != "" || last.Bearing == string(derive.Unsure)
	// A force-push stands for the commits that it brought. Their dates can put them after it.
	brought, pushed := -1, ""
	for i, e := range after {
		if e.Kind == model.ForcePushed {
			brought, pushed = i, e.Subject
		} else if e.Subject == pushed {
			brought = i
		}
	}
	for i, e := range after {
		if e.Kind == model.ForcePushed || i > brought {
			pushes = append(pushes, Fact{"Afterwards", e.When() + " " + e.Actor + " " + e.Summary, e.Anchor, notable})
		}
	}
	if len(pushes) == 0 {
		return []Fact{
			{
				Label: "Afterwards", Text: "the head is " + cmp.Or(Short(s.Head), "not known") +
					", which that approval does not name", Notable: notable,
			},
		}
	}
	return pushes
}

func (s *Story) landed() string {
	l := s.Landing
	text := cmp.Or(l.When(), "at a time that is not known")
	if l.By != "" {
		text += " by " + l.By
	}
	text += ": " + landingWays[l.How]
	if l.SHA != "" {
		text += ", as " + l.SHA
	}
	return text
}
