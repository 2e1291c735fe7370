package page

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/store/model"
)

// wordings tells which event a row stands for by how its sentence starts. The first match counts.
var wordings = []struct {
	pattern *regexp.Regexp
	kind    model.Kind
	read    func(*row, model.Item) // nil if there is nothing to read but the kind
}{
	{starts(`(added|removed) (the )?<label>`), model.Labeled, readLabelRow},
	{starts(`added this to the <milestone>`), model.Milestoned, readMilestoneRow},
	{starts(`removed this from the <milestone>`), model.Demilestoned, readMilestoneRow},
	{starts(`modified the milestones?`), model.Demilestoned, readMilestoneRow},
	{starts(`force-pushed`), model.ForcePushed, readForcePush},
	{starts(`(manually )?merged `), model.MergedEvent, readMerge},
	{starts(`closed this`), model.ClosedEvent, nil},
	{starts(`reopened this`), model.Reopened, nil},
	{starts(`changed the title`), model.Renamed, readRename},
	{starts(`(self-|un)?assigned|removed their assignment`), model.Assigned, readAssignments},
	{starts(`review requested due to`), model.ReviewRequested, readAutomaticRequest},
	{starts(`(self-)?requested (a )?review|removed (the|their) request for`), model.ReviewRequested, readRequests},
	{starts(`dismissed .*review`), model.ReviewDismissed, nil},
	{starts(`marked this pull request as ready`), model.ReadyForReview, nil},
	{starts(`marked this pull request as draft`), model.ConvertToDraft, nil},
	{starts(`deleted the <branch>`), "head_ref_deleted", readBranchDeletion},
	{starts(`restored the <branch>`), "head_ref_restored", nil},
	{starts(`changed the base branch`), model.BaseChanged, readBaseChange},
	{starts(`base automatically changed`), "automatic_base_change_succeeded", readBaseChange},
	{starts(`added this pull request to the merge queue`), model.AddedToMergeQueue, nil},
	{starts(`removed this pull request from the merge queue`), model.RemovedFromMergeQueue, nil},
	{starts(`added this pull request to stack`), "added_to_stack", nil},
	{starts(`removed this pull request from stack`), "removed_from_stack", nil},
	{starts(`enabled auto-merge \(squash\)`), "auto_squash_enabled", nil},
	{starts(`enabled auto-merge \(rebase\)`), "auto_rebase_enabled", nil},
	{starts(`enabled auto-merge`), "auto_merge_enabled", nil},
	{starts(`disabled auto-merge|auto-merge was automatically disabled`), "auto_merge_disabled", nil},
	{starts(`(temporarily )?deployed|had a problem deploying|requested a deployment`), "deployed", nil},
	{starts(`deleted a comment`), model.CommentDeleted, nil},
	{starts(`(repository owner )?locked `), "locked", nil},
	{starts(`(repository owner )?unlocked `), "unlocked", nil},
	{starts(`linked an issue`), "connected", nil},
	{starts(`removed a link to an issue`), "disconnected", nil},
	{starts(`marked this as a duplicate`), "marked_as_duplicate", nil},
	{starts(`(temporarily )?blocked `), "user_blocked", nil},
	{starts(`(copilot )?started (work|reviewing) on behalf of`), "copilot_work_started", readOnBehalf},
	{starts(`(copilot )?finished (work|reviewing) on behalf of`), "copilot_work_finished", readOnBehalf},
}

func starts(words string) *regexp.Regexp { return regexp.MustCompile(`^(?:` + words + `)`) }

func (w *row) readEvent() {
	for _, wording := range wordings {
		if !wording.pattern.MatchString(w.text) {
			continue
		}
		it := model.NewItem(wording.kind, w.id)
		if wording.read != nil {
			wording.read(w, it)
		} else {
			it.Detail = detailOf(w.plain)
			w.addEvent(it)
		}
		return
	}
	it := model.NewItem(model.Unknown, w.id)
	it.Body, it.Detail = w.plain, detailOf(w.plain)
	w.addEvent(it)
}

// change is one of the events that a row stands for.
type change struct {
	kind    model.Kind
	subject string
}

// addChanges adds the events of a row that may stand for several. The row's id is that of the first, and the others
// have none.
func (w *row) addChanges(changes []change) {
	for i, c := range changes {
		it := model.NewItem(c.kind, w.id)
		if i > 0 {
			it = model.NewProvisional(c.kind, fmt.Sprintf("%s+%d", it.Anchor, i))
		}
		it.Subject = c.subject
		w.addEvent(it)
	}
	if len(changes) > 1 {
		w.gap(model.GapRolledUp, "some rows hold several events, which share the first one's time and have no id")
	}
}

// split makes a change for each operand of one sort. The verb that last came before an operand says whether it was
// added or removed.
func (w *row) split(mark string, verbs *regexp.Regexp, adding, removing model.Kind) (changes []change) {
	kind, from := adding, 0
	for _, o := range w.operands {
		if o.mark != mark {
			continue
		}
		if found := verbs.FindAllString(w.text[from:o.at], -1); len(found) > 0 {
			kind = adding
			if strings.HasPrefix(found[len(found)-1], "removed") || strings.HasPrefix(found[len(found)-1], "un") {
				kind = removing
			}
		}
		changes, from = append(changes, change{kind, o.value}), o.at
	}
	return changes
}

var (
	labelVerbs   = regexp.MustCompile(`added|removed`)
	assignVerbs  = regexp.MustCompile(`(un)?assigned`)
	requestVerbs = regexp.MustCompile(`requested|removed`)
)

// readLabelRow restores the order of a row's events. GitHub always lists the added labels first, whatever happened
// first.
func readLabelRow(w *row, _ model.Item) {
	changes := w.split("label", labelVerbs, model.Labeled, model.Unlabeled)
	removals := slices.IndexFunc(changes, func(c change) bool { return c.kind == model.Unlabeled })
	if removals > 0 {
		removalFirst := slices.ContainsFunc(changes[:removals], func(c change) bool { return w.labels[c.subject] })
		if source.DatabaseID(w.gid) == w.id {
			removalFirst = source.IsType(w.gid, "UNLE", "UnlabeledEvent")
		}
		if removalFirst {
			changes = slices.Concat(changes[removals:], changes[:removals])
		}
	}
	for _, c := range changes {
		w.labels[c.subject] = c.kind == model.Labeled
	}
	w.addChanges(changes)
}

func readMilestoneRow(w *row, it model.Item) {
	titles := w.values("milestone")
	changes := []change{{it.Kind, ""}}
	for i, title := range titles {
		switch {
		case i == 0:
			changes[0].subject = title
		case i < len(titles)-1:
			changes = append(changes, change{model.Milestoned, title}, change{model.Demilestoned, title})
		default:
			changes = append(changes, change{model.Milestoned, title})
		}
	}
	w.addChanges(changes)
}

func readAssignments(w *row, _ model.Item) {
	changes := w.split("account", assignVerbs, model.Assigned, model.Unassigned)
	switch {
	case strings.HasPrefix(w.text, "self-assigned"):
		changes = slices.Insert(changes, 0, change{model.Assigned, w.actor.Login})
	case strings.HasPrefix(w.text, "removed their"):
		changes = slices.Insert(changes, 0, change{model.Unassigned, w.actor.Login})
	case len(changes) == 0 && strings.HasPrefix(w.text, "un"):
		changes = []change{{kind: model.Unassigned}}
	case len(changes) == 0:
		changes = []change{{kind: model.Assigned}}
	}
	w.addChanges(changes)
}

func readRequests(w *row, _ model.Item) {
	// A visitor is not told a team's name.
	for at := 0; ; at++ {
		i := strings.Index(w.text[at:], "a team")
		if i < 0 {
			break
		}
		at += i
		w.operands = append(w.operands, operand{mark: "account", at: at})
	}
	slices.SortStableFunc(w.operands, func(a, b operand) int { return a.at - b.at })
	changes := w.split("account", requestVerbs, model.ReviewRequested, model.ReviewRequestRemoved)
	if len(changes) == 0 {
		changes = []change{{kind: model.ReviewRequested}}
		if strings.HasPrefix(w.text, "removed") {
			changes[0].kind = model.ReviewRequestRemoved
		}
		if strings.HasPrefix(w.text, "self-") || strings.HasPrefix(w.text, "removed their") {
			changes[0].subject = w.actor.Login
		}
	}
	w.addChanges(changes)
}

// readAutomaticRequest reads "Copilot review requested due to ...", which names the reviewer where the actor would be.
func readAutomaticRequest(w *row, it model.Item) {
	it.Subject, w.actor, w.hasActor = w.actor.Login, model.Account{}, false
	w.addEvent(it)
}

func readOnBehalf(w *row, it model.Item) {
	w.actor, w.hasActor = model.Account{}, false
	for _, o := range w.operands {
		if o.mark == "account" {
			w.actor, w.hasActor = o.account, true
		}
	}
	w.addEvent(it)
}

var pushCount = regexp.MustCompile(`(\d+) times`)

func (w *row) aboutBase() bool {
	branch := w.last("branch")
	return branch != "" && branch == w.Pull.BaseRef && branch != w.Pull.HeadRef
}

func readForcePush(w *row, it model.Item) {
	if w.aboutBase() {
		it.Kind = model.BaseForcePushed
	}
	if commits := w.values("commit"); len(commits) == 2 {
		it.Prior, it.Subject = commits[0], commits[1]
	}
	for _, to := range w.links {
		if before, after, ok := to.Compare(); ok {
			it.Prior, it.Subject = before, after
		}
	}
	if match := pushCount.FindStringSubmatch(w.text); match != nil {
		w.gap(model.GapRolledUp, "one row stands for %s force-pushes, and shows only the last (%s)", match[1],
			it.Anchor)
	}
	w.addEvent(it)
}

func readMerge(w *row, it model.Item) {
	it.Subject = w.last("commit")
	w.addEvent(it)
}

func readRename(w *row, it model.Item) {
	it.Prior, it.Subject = w.last("del"), w.last("ins")
	w.addEvent(it)
}

func readBranchDeletion(w *row, it model.Item) {
	if w.aboutBase() {
		it.Kind = "base_ref_deleted"
	}
	it.Detail = detailOf(w.plain)
	w.addEvent(it)
}

func readBaseChange(w *row, it model.Item) {
	if branches := w.values("branch"); len(branches) == 2 && it.Kind == model.BaseChanged {
		it.Prior, it.Subject = branches[0], branches[1]
	}
	it.Detail = detailOf(w.plain)
	w.addEvent(it)
}
