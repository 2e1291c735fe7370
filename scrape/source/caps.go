package source

import (
	"fmt"

	"github.com/prarchive/prarchive/store/model"
)

// The most that GitHub lists of one pull request, in either API.
const (
	MaxCommits = 250
	MaxFiles   = 3000
)

// AddCapGaps records where a list stops at one of GitHub's caps, given how many commits the pull request has.
func AddCapGaps(s *model.Snapshot, commits int, filesRead bool) {
	listed := 0
	for i := range s.Items {
		if s.Items[i].Kind == model.Committed {
			listed++
		}
	}
	if listed >= MaxCommits && listed < commits {
		s.Flawed = true
		s.Gaps = append(s.Gaps, model.Gap{
			Reason: model.GapCapped, Detail: fmt.Sprintf("GitHub lists %d of its %d commits", listed, commits),
		})
	}
	if files := len(s.Pull.Files); filesRead && files >= MaxFiles && files < s.Pull.Size.Files {
		s.Gaps = append(s.Gaps, model.Gap{
			Reason: model.GapCapped, Detail: fmt.Sprintf("GitHub lists %d of its %d files", files, s.Pull.Size.Files),
		})
	}
}

// Shortfall is a list of a pull request that could not be read, or has fewer entries than its own count.
type Shortfall struct {
	List, How string
	Field     model.Field // the pull request's field that the list fills, or 0 for a list of items
}

// AddTo records the shortfall as a gap, and keeps the part that was given from passing for the whole.
func (f Shortfall) AddTo(s *model.Snapshot) {
	s.Gaps = append(s.Gaps, model.Gap{
		Reason: model.GapShort, Detail: fmt.Sprintf("of its %s, GitHub %s", f.List, f.How),
	})
	if f.Field == 0 {
		s.Whole, s.Flawed = false, true
	}
	// For a diff that is too large to list, GitHub gives the size as zero.
	s.Pull.Silent |= f.Field
	if f.Field == model.FieldFiles {
		s.Pull.Silent |= s.Pull.Empty() & model.FieldSize
	}
}
