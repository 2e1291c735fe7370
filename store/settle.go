package store

import (
	"context"
	"math/bits"
)

// Two things are too costly to bring up to date with each pull request: the search index, and the
// reverts, which depend on all pull requests at once. Both are settled now and then, and on closing.
// A note in the archive makes the next writer do it after a crash.

// settleEvery pull requests are indexed together. That takes well under a second, so an interrupt is still quick.
const settleEvery = 512

func (s *session) unsettle() error {
	if s.unsettled {
		return nil
	}
	s.unsettled = true
	return s.setSetting("unsettled", "yes")
}

// saved is called after each pull request. Reverts take a pass over all of them, and so are settled at ever longer intervals.
func (w *Writer) saved() error {
	if w.saves++; w.saves%settleEvery != 0 {
		return nil
	}
	return w.settle(w.saves >= 4*settleEvery && bits.OnesCount(uint(w.saves)) == 1)
}

func (w *Writer) settle(revertsToo bool) error {
	if note, err := w.session.setting("unsettled"); err != nil || note == "" {
		return err
	}
	return w.write(context.Background(), func(s *session) error {
		if err := indexNewTexts(s); err != nil || !revertsToo {
			return err
		}
		if err := resolveReverts(s); err != nil {
			return err
		}
		s.unsettled = false
		return s.setSetting("unsettled", "")
	})
}
