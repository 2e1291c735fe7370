package source

import (
	"fmt"

	"github.com/prarchive/prarchive/store/model"
)

// The most that GitHub lists of one pull request, in either API.
const (
	maxCommits = 250
	maxFiles   = 3000
)

// AddCapGaps records where a list stops at one of GitHub's caps, given how many commits the pull request has.
func AddCapGaps(s *model.Snapshot, commits int, filesRead bool) {
	listed := 0
	for i := range s.Items {
		if s.Items[i].Kind == model.Committed {
			listed++
		}
	}
	if listed >= maxCommits && listed < commits {
		s.Flawed = true
		s.Gaps = append(s.Gaps, model.Gap{Reason: model.GapCapped, Detail: fmt.Sprintf("GitHub lists %d of its %d commits", listed, commits)})
	}
	if files := len(s.Pull.Files); filesRead && files >= maxFiles && files < s.Pull.Size.Files {
		s.Gaps = append(s.Gaps, model.Gap{Reason: model.GapCapped, Detail: fmt.Sprintf("GitHub lists %d of its %d files", files, s.Pull.Size.Files)})
	}
}
