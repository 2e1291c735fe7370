package story

import (
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/backport"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/revert"
)

// Foreign reports whether the entry comes from another repository.
func (e Entry) Foreign() bool { return e.origin.Name != "" }

// DropForeign takes out what the story has from repositories that are not to be quoted.
// A Repo has the visibility that the timeline gave, if any.
func (s *Story) DropForeign(quoted func(model.Repo) bool) {
	s.Timeline = slices.DeleteFunc(s.Timeline, func(e Entry) bool { return e.Foreign() && !quoted(e.origin) })
	hidden := func(repo string) bool { return repo != "" && repo != s.Repo && !quoted(model.Repo{Name: repo}) }
	s.Backports = slices.DeleteFunc(s.Backports, func(b backport.Outcome) bool {
		return hidden(b.By.Repo) || hidden(b.Of.Repo)
	})
	for i, one := range s.Closes {
		if one.Repo != s.Repo && !quoted(model.Repo{Name: one.Repo, Visibility: one.visibility}) {
			s.Closes[i] = Issue{}
		}
	}
	s.Closes = slices.DeleteFunc(s.Closes, func(one Issue) bool { return one.Number == 0 })
	// What a pull request reverts, its own words say.
	s.Reverts = slices.DeleteFunc(s.Reverts, func(l revert.Link) bool {
		return hidden(l.By.Repo) || l.By != s.Ref && hidden(l.Of.Repo)
	})
}

// DropHistory takes out what was edited away, deleted or pushed away, with the attachments that only that names.
// Outdated reports whether the title or the message that an entry quotes from elsewhere is such a thing.
func (s *Story) DropHistory(outdated func(*Entry) bool) {
	if s.GoneAt != "" {
		s.Title, s.HeadRef, s.Text, s.Timeline, s.Files, s.Closes = "", "", Text{}, nil, nil, nil
	}
	for i := range s.Closes {
		s.Closes[i] = s.Closes[i].WithoutHistory()
	}
	s.Earlier, s.Interdiffs = nil, nil
	if s.GoneAt != "" || s.patchesAreOld {
		s.Patches = nil
	}
	s.dropOldHunks()
	s.dropDeleted()
	texts := map[string]Text{model.PullAnchor: s.Text}
	for e := range s.Entries {
		e.Earlier, e.Interdiff = nil, ""
		switch {
		case e.Kind == model.Renamed:
			e.Subject, e.Summary = "", "changed the title"
		case e.Kind == model.ForcePushed || e.Kind == model.BaseForcePushed:
			e.Body = ""
		case e.Quote != "" && e.Kind != model.Committed && outdated(e):
			e.Summary, e.Quote, e.Body = strings.TrimSuffix(e.Summary, ": "+e.Quote), "", ""
		}
		texts[e.Anchor] = e.Text
	}
	s.Attachments = slices.DeleteFunc(s.Attachments, func(a Attachment) bool {
		if texts[strings.TrimPrefix(a.Anchor, "~")].holds(a.URL) {
			return false
		}
		s.Gaps = slices.DeleteFunc(s.Gaps, func(gap string) bool {
			return strings.HasPrefix(gap, a.URL+", in "+a.Anchor+":")
		})
		return true
	})
}

func (s *Story) dropDeleted() {
	deleted := func(e Entry) bool { return e.GoneAt != "" }
	for i := range s.Timeline {
		e := &s.Timeline[i]
		for j := range e.Threads {
			e.Threads[j].Comments = slices.DeleteFunc(e.Threads[j].Comments, deleted)
		}
		threads := len(e.Threads)
		e.Threads = slices.DeleteFunc(e.Threads, func(t Thread) bool { return len(t.Comments) == 0 })
		if deleted(*e) {
			e.Text = Text{}
		} else if threads > 0 && len(e.Threads) == 0 && e.Kind == model.ReviewComment {
			e.GoneAt = model.EndOfTime // It only stood for its thread.
		}
	}
	s.Timeline = slices.DeleteFunc(s.Timeline, func(e Entry) bool { return deleted(e) && len(e.Threads) == 0 })
}

// dropOldHunks takes a thread's code away if it is of a commit that was pushed away,
// unless the last head has all its lines too.
func (s *Story) dropOldHunks() {
	rewritten, standing := false, map[string]bool{s.Head: s.Head != ""}
	for _, e := range s.Timeline {
		rewritten = rewritten || e.Kind == model.ForcePushed || e.Kind == model.Committed && e.GoneAt != ""
		if e.Kind == model.Committed && e.GoneAt == "" {
			standing[e.Subject] = true
		}
	}
	if !rewritten {
		return
	}
	lines := map[string]bool{}
	for _, p := range s.Patches {
		for _, line := range Lines(p.Hunks) {
			lines[line] = true
		}
	}
	isOld := func(line string) bool { return !lines[line] && !strings.HasPrefix(line, "@@") }
	for i := range s.Timeline {
		for j := range s.Timeline[i].Threads {
			t := &s.Timeline[i].Threads[j]
			if !standing[t.SHA] && (len(lines) == 0 || slices.ContainsFunc(Lines(t.Hunk), isOld)) {
				t.Hunk = ""
			}
		}
	}
}
