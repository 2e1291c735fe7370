package model

import (
	"fmt"
	"maps"
	"slices"
)

// Replay plays a timeline forward and lists where the result differs from the pull request's own
// state and labels. A difference means that events are missing, lost or not yet shown.
//
// Deleting a label takes it off without an event, so a label that was left on counts as a
// difference only if exists says that the repository still has it.
func Replay(p *Pull, items []Item, exists func(Label) bool) []string {
	var end replayState
	end.labels = map[string]*Item{}
	for i := range items {
		if it := &items[i]; it.InTimeline() && it.Kind.Replayed() {
			end.play(it)
		}
	}
	var differences []string
	if state := end.state(); p.State != "" && state != p.State {
		differences = append(differences, fmt.Sprintf("it is %s, but its events leave it %s", p.State, state))
	}
	if end.draft != nil && p.State == Open && *end.draft != p.Draft {
		differences = append(differences, "its draft flag and its events disagree")
	}
	return append(differences, end.labelDifferences(p.Labels, exists)...)
}

// replayState is what the events so far say about a pull request.
type replayState struct {
	merged, closed bool
	draft          *bool
	labels         map[string]*Item // the last event of each label
}

// Replayed reports whether Replay looks at items of this kind.
func (k Kind) Replayed() bool {
	return slices.Contains(
		[]Kind{MergedEvent, ClosedEvent, Reopened, ConvertToDraft, ReadyForReview, Labeled, Unlabeled}, k)
}

func (e *replayState) play(it *Item) {
	switch it.Kind {
	case MergedEvent:
		e.merged = true
	case ClosedEvent, Reopened:
		e.closed = it.Kind == ClosedEvent
	case ConvertToDraft, ReadyForReview:
		e.draft = new(it.Kind == ConvertToDraft)
	case Labeled, Unlabeled:
		e.labels[it.Subject] = it
	}
}

func (e *replayState) state() State {
	switch {
	case e.merged:
		return Merged
	case e.closed:
		return Closed
	}
	return Open
}

func (e *replayState) labelDifferences(current []Label, exists func(Label) bool) []string {
	var unexplained []string
	for _, label := range current {
		if last := e.labels[label.Name]; last == nil || last.Kind != Labeled {
			unexplained = append(unexplained,
				fmt.Sprintf("it has the label %q, but no event leaves that on", label.Name))
		}
		delete(e.labels, label.Name)
	}
	var leftOn []string
	for _, name := range slices.Sorted(maps.Keys(e.labels)) {
		last := e.labels[name]
		switch {
		case last.Kind != Labeled:
		case exists(Label{ID: last.TargetID, Name: name}):
			leftOn = append(leftOn, fmt.Sprintf("it lacks the label %q, but no event takes that off", name))
		case last.TargetID == 0 && len(unexplained) > 0:
			// REST's events keep a label's old name and give no id, so this may be that label, renamed.
			unexplained = unexplained[1:]
		}
	}
	return append(unexplained, leftOn...)
}
