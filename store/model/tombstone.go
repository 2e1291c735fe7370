package model

import "strings"

// Tombstone is something that the archive was told to forget, and must not take in again.
// It names an account; or a repository, narrowed by Number and then by Anchor.
type Tombstone struct {
	Account Account
	Repo    Repo
	Number  int
	Anchor  string
}

// TitleAnchor is the Anchor of a tombstone that removes the copies of a pull request's title. Cross-references in other
// pull requests hold such copies.
const TitleAnchor = "title"

// Covers reports whether the tombstone names this pull request, something in it, or its repository.
func (t Tombstone) Covers(repo Repo, number int) bool {
	if t.Number != 0 && t.Number != number {
		return false
	}
	if t.Repo.ID > 0 && repo.ID > 0 {
		return t.Repo.ID == repo.ID
	}
	return t.Repo.Name != "" && strings.EqualFold(t.Repo.Name, repo.Name)
}
