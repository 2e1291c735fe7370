package source

import (
	"github.com/prarchive/prarchive/store/model"
)

// Batch is one repository's part of a read that spans several.
type Batch struct {
	Repo     model.Repo
	Wants    []model.Want
	Receiver Receiver
}

// RepoError ends a read that spans several repositories because of one of them. The others can be read without it.
type RepoError struct {
	Repo model.Repo
	Err  error
}

func (e *RepoError) Error() string { return e.Err.Error() }
func (e *RepoError) Unwrap() error { return e.Err }

// Blame makes a RepoError, or gives nil if err is nil.
func Blame(repo model.Repo, err error) error {
	if err == nil {
		return nil
	}
	return &RepoError{repo, err}
}

// Size is what can be learnt of a hundred repositories for one point.
type Size struct {
	Pulls   int
	Default string // the default branch
	// Pushed changes with every push and with the default branch. It is "" if that cannot be relied on.
	Pushed string
}
