package story

import (
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/model"
)

// Text is a body with its earlier wordings, the oldest first.
type Text struct {
	Body    string    `json:"body"`
	Earlier []Wording `json:"revisions,omitempty"`

	EditedAt model.Time `json:"-"` // when Body was written, if not at the start
	EditedBy string     `json:"-"` // "" if that is not known
	// Later means that Body was written after the story's moment, and the wording of that moment is not archived.
	Later bool `json:"-"`
	// MayBeLater means that it was edited at a time that is not known, which may be after the story's moment.
	MayBeLater bool `json:"-"`
	// Unseen means that a page named the text without showing it.
	Unseen bool `json:"-"`
	// GitHub does not say since when these hold, so a story of the past has neither.
	Minimized string          `json:"-"` // the reason for which GitHub folds it away
	Reactions model.Reactions `json:"-"`
}

// Wording is an earlier text.
type Wording struct {
	Body      string     `json:"body"`
	WrittenAt model.Time `json:"occurred_at"`
	Editor    string     `json:"editor,omitzero"`
}

type textDetail struct {
	Minimized string `json:"minimized"`
	Edited    bool   `json:"edited"` // a page says so without a time
	EditedBy  string `json:"edited_by"`
}

// text gives the wording that stood at the moment, or the oldest known if that one was never seen.
func (t builder) text(it *model.Item) Text {
	detail := model.DetailOf[textDetail](it)
	wordings := append(slices.Clip(t.earlier[it.Anchor]), Wording{it.Body, it.EditedAt, detail.EditedBy})
	last := len(wordings) - 1
	for last > 0 && wordings[last].WrittenAt > t.at {
		last--
	}
	shown := wordings[last]
	text := Text{Body: shown.Body, Earlier: wordings[:last], Later: shown.WrittenAt > t.at}
	if last > 0 || last == len(wordings)-1 {
		text.EditedAt, text.EditedBy = shown.WrittenAt, shown.Editor
	}
	text.Unseen = it.Kind.Info().Text && it.Body == "" && !it.Origin.Knows(model.FieldBody)
	if t.at == model.EndOfTime {
		text.Minimized, text.Reactions = detail.Minimized, it.Reactions
	} else {
		text.MayBeLater = shown.WrittenAt == "" && (last > 0 || detail.Edited) && t.at < it.Origin.Seen().Time()
	}
	return text
}

func (t builder) description() Text {
	p := &t.Pull
	return t.text(&model.Item{
		Anchor: model.PullAnchor, Kind: model.Commented, Body: p.Body, EditedAt: p.EditedAt, Reactions: p.Reactions,
		Detail: p.Detail, Origin: p.Origin,
	})
}

// Deletion is GitHub's record that someone deleted a comment. It does not say which.
type Deletion struct {
	By string
	At model.Time // "" if the same person deleted several that could be this one
}

type deletionDetail struct {
	Author struct {
		Login string `json:"login"`
	} `json:"deletedCommentAuthor"`
}

// deletion gives GitHub's event for the deletion of this item. It gives none if events by different people
// could be meant.
func (t builder) deletion(it *model.Item) (d Deletion) {
	if it.GoneAt == 0 || it.Kind != model.Commented {
		return d
	}
	for event := range t.Standing(model.CommentDeleted) {
		author := model.DetailOf[deletionDetail](event).Author.Login
		switch {
		case event.OccurredAt < max(it.OccurredAt, it.EditedAt) || event.OccurredAt > it.GoneAt.Time():
		case author != "" && !strings.EqualFold(author, strings.TrimSuffix(it.Who().Login, "[bot]")):
		case d.By == "":
			d = Deletion{event.Actor.Name(), event.OccurredAt}
		case d.By == event.Actor.Name():
			d.At = ""
		default:
			return Deletion{}
		}
	}
	return d
}

// Entries visits the entries of the timeline, and the comments of their threads.
func (s *Story) Entries(yield func(*Entry) bool) {
	for i := range s.Timeline {
		if !yield(&s.Timeline[i]) {
			return
		}
		for _, thread := range s.Timeline[i].Threads {
			for j := range thread.Comments {
				if !yield(&thread.Comments[j]) {
					return
				}
			}
		}
	}
}

// LastActive is when the last thing happened to the pull request.
func (s *Story) LastActive() model.Time {
	last := s.CreatedAt
	for e := range s.Entries {
		last = max(last, e.OccurredAt)
	}
	return last
}
