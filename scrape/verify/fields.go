package verify

import (
	"maps"
	"slices"

	"github.com/prarchive/prarchive/store/model"
)

// difference is a field in which two versions of a row may differ, with what that would mean.
type difference struct {
	name    string
	field   model.Field
	differs bool
	class   Class
}

// lossUnless gives Change for a difference that GitHub can have made with no trace.
func lossUnless(traceless bool, otherwise Class) Class {
	if traceless {
		return Change
	}
	return otherwise
}

// readLast reports whether the API at hand has given the archive's values. The two do not agree in every detail.
func (c *comparison) readLast() bool {
	own := c.stored.LastRead(c.source)
	return own != 0 && own == c.stored.LastAPIRead()
}

func (c *comparison) comparePull(live *model.Record) {
	was, now, updated := &c.stored.Pull, &live.Pull, c.undated(live)
	all := []difference{
		{"title", model.FieldSubject, was.Title != now.Title, updated},
		{"state", model.FieldState, was.State != now.State, updated},
		{"time of creation", model.FieldTime, was.CreatedAt != now.CreatedAt, updated},
		{"time of merging", model.FieldMerged, was.MergedAt != now.MergedAt, updated},
		{"head", model.FieldHeadSHA, was.HeadSHA != now.HeadSHA, updated},
		// A label can be renamed or deleted at any time, but not added without an update.
		{"number of labels", model.FieldLabels, len(was.Labels) < len(now.Labels), updated},
		{"list of files", model.FieldFiles, len(was.Files) < len(now.Files) && was.Size == now.Size, updated},
	}
	if c.readLast() {
		all = append(all, c.pullDetails(was, now, updated)...)
	}
	for _, d := range all {
		if d.differs && was.Origin.Knows(d.field) && now.Origin.Knows(d.field) {
			c.note(d.class, "its %s is not what GitHub shows", d.name)
		}
	}
	if was.Origin.RankOf(model.FieldBody) == model.APIRank {
		c.compareText(model.PullAnchor, was.Body, now.Body)
	}
}

func (c *comparison) pullDetails(was, now *model.Pull, updated Class) []difference {
	// A diff changes with its base, and GitHub gives up on one that has grown too large.
	diff := lossUnless(was.BaseSHA != now.BaseSHA || now.Size == model.Size{}, updated)
	newLabel := slices.ContainsFunc(now.Labels, func(l model.Label) bool {
		renamed := !slices.Contains(c.labels, l) &&
			slices.ContainsFunc(was.Labels, func(old model.Label) bool { return old.ID == l.ID })
		return !slices.Contains(was.Labels, l) && !renamed
	})
	return []difference{
		{"id", model.FieldID, was.ID != now.ID, Loss},
		{"author", model.FieldActor, was.Author != now.Author, accountClass(was.Author, now.Author)},
		{"draft flag", model.FieldDraft, was.Draft != now.Draft, updated},
		{"time of closing", model.FieldClosed, was.ClosedAt != now.ClosedAt, updated},
		{
			"merger", model.FieldMergedBy, was.MergedBy != now.MergedBy,
			lossUnless(updated == Change, accountClass(was.MergedBy, now.MergedBy)),
		},
		{"merge commit", model.FieldMergeSHA, was.MergeSHA != now.MergeSHA, updated},
		{"base branch", model.FieldBaseRef, was.BaseRef != now.BaseRef, Change}, // A branch can be renamed.
		{"head branch", model.FieldHeadRef, was.HeadRef != now.HeadRef, updated},
		{"head repository", model.FieldHeadRepo, was.HeadRepo != now.HeadRepo, Change},
		{"milestone", model.FieldMilestone, was.Milestone != now.Milestone, lossUnless(was.Milestone != "", updated)},
		{"set of labels", model.FieldLabels, !sameSet(was.Labels, now.Labels), lossUnless(!newLabel, updated)},
		{
			"set of assignees", model.FieldAssignees, !sameSet(was.Assignees, now.Assignees),
			lossUnless(holdsAll(was.Assignees, now.Assignees), updated),
		},
		{
			"set of requested reviewers", model.FieldReviewers, !sameSet(was.Reviewers, now.Reviewers),
			lossUnless(holdsAll(was.Reviewers, now.Reviewers), updated),
		},
		{"size", model.FieldSize, was.Size != now.Size, diff},
		{"list of files", model.FieldFiles, !sameSet(was.Files, now.Files), diff},
		{"list of issues that it closes", model.FieldCloses, !sameSet(was.Closes, now.Closes), Change},
		{"count of reactions", model.FieldReactions, was.Reactions != now.Reactions, Change},
		{"state of checks", model.FieldChecks, was.Checks != now.Checks && now.Checks != "", Change},
	}
}

// accountClass allows for an account that was renamed or deleted, and for a placeholder that someone has claimed.
func accountClass(was, now model.Account) Class {
	return lossUnless(was.Is(now) || now.Login == "" || was.Type == "mannequin", Loss)
}

func holdsAll(was, now []model.Account) bool {
	return !slices.ContainsFunc(now, func(a model.Account) bool { return !slices.ContainsFunc(was, a.Is) })
}

func sameSet[T comparable](a, b []T) bool {
	set := func(list []T) map[T]bool {
		members := make(map[T]bool, len(list))
		for _, member := range list {
			members[member] = true
		}
		return members
	}
	return maps.Equal(set(a), set(b))
}

func (c *comparison) compareItem(was, now *model.Item, live *model.Record) {
	var all []difference
	if was.Kind == model.Reviewed && was.Subject != now.Subject {
		all = append(all, difference{"state", model.FieldSubject, true, c.classOfState(now, live)})
	}
	// The two APIs need not agree to the second, or on the name of a rare kind.
	if was.Sources&c.source != 0 {
		all = append(all, fixedFields(was, now)...)
	}
	if was.Sources&c.source != 0 && c.readLast() {
		all = append(all, c.movingFields(was, now, c.undated(live))...)
	}
	both := func(f model.Field) bool { return was.Origin.Knows(f) && now.Origin.Knows(f) }
	for _, d := range all {
		if d.differs && both(d.field) {
			c.note(d.class, "the %s of %s is not what GitHub shows", d.name, describe(now))
		}
	}
	if was.Kind.Info().Text && both(model.FieldBody) {
		c.compareText(was.Anchor, was.Body, now.Body)
	}
}

// classOfState knows that only a dismissal changes a review's state.
func (c *comparison) classOfState(review *model.Item, live *model.Record) Class {
	if review.Subject != model.Dismissed {
		return Loss
	}
	for dismissal := range live.Standing(model.ReviewDismissed) {
		if dismissal.TargetID == review.ID {
			return c.dated(dismissal.OccurredAt)
		}
	}
	return Change
}

// fixedFields are those that nobody can change.
func fixedFields(was, now *model.Item) []difference {
	info := was.Kind.Info()
	fixedSubject := info.Lasting&model.FieldBody != 0 ||
		slices.Contains([]model.Kind{model.Renamed, model.BaseChanged, model.CommitCommented}, was.Kind)
	return []difference{
		{"kind", model.FieldKind, was.Kind != now.Kind, Loss},
		{"time", model.FieldTime, was.OccurredAt != now.OccurredAt, Loss},
		{"subject", model.FieldSubject, fixedSubject && was.Subject != now.Subject, Loss},
		{"earlier value", model.FieldPrior, was.Prior != now.Prior && now.Prior != "", Loss},
		{"target", model.FieldTarget, was.TargetID != now.TargetID && now.TargetID != 0, Loss},
		{"message", model.FieldBody, !info.Text && was.Body != now.Body && now.Body != "", Loss},
		{"review", model.FieldReview, was.ReviewID != now.ReviewID && now.ReviewID != 0, Loss},
		{"path", model.FieldPath, was.Path != now.Path, Loss},
	}
}

func (c *comparison) movingFields(was, now *model.Item, updated Class) []difference {
	isCommit := was.Kind == model.Committed
	// GitHub moves an approval on to a later head.
	moves := was.Kind == model.Reviewed && (now.Subject == model.Approved || now.Subject == model.Dismissed)
	named := slices.Contains([]model.Kind{model.Milestoned, model.Demilestoned}, was.Kind) || now.TargetID != 0
	return []difference{
		// A commit goes to the account that has its address today.
		{"actor", model.FieldActor, was.Actor != now.Actor, lossUnless(isCommit, accountClass(was.Actor, now.Actor))},
		{"committer", model.FieldCommitter, was.Committer != now.Committer, Change},
		{
			"authorship", model.FieldDetail,
			isCommit && model.DetailOf[model.CommitDetail](was) != model.DetailOf[model.CommitDetail](now), Loss,
		},
		{"subject", model.FieldSubject, named && was.Subject != now.Subject, Change},
		{"commit", model.FieldSHA, was.SHA != now.SHA, lossUnless(moves, Loss)},
		{"hunk", model.FieldHunk, was.Hunk != now.Hunk, updated},
		{"line", model.FieldLine, was.Line != now.Line, Change},
		{"thread", model.FieldThread, was.ThreadID != now.ThreadID, Change},
		{"resolution", model.FieldResolved, was.Resolved != now.Resolved, Change},
		{"count of reactions", model.FieldReactions, was.Reactions != now.Reactions, Change},
	}
}
