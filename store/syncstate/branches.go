package syncstate

import (
	"github.com/prarchive/prarchive/store/branch"
	"github.com/prarchive/prarchive/store/model"
)

// Bases lists the branches that pull requests have landed on, or are open against.
func (s *State) Bases(repo model.Repo) ([]branch.Base, error) { return branch.Bases(s.conn, repo.Name) }

// Activities lists the branches whose pushes have been asked for.
func (s *State) Activities(repo model.Repo) ([]model.Activity, error) {
	return branch.Activities(s.conn, repo.Name)
}

// WantedHeads lists the branches of the pull requests whose verdicts depend on when they were pushed to.
func (s *State) WantedHeads(repo model.Repo) ([]branch.Head, error) {
	return branch.WantedHeads(s.conn, repo.Name)
}
