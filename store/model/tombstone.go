package model

import (
	"strconv"
	"strings"
)

// Tombstone is something that the archive was told to forget, and must not take in again.
// It names a repository, narrowed by Number and then by Anchor.
// Or it names an account, everywhere or in one repository.
type Tombstone struct {
	Account Account
	Repo    Repo
	Number  int
	Anchor  string
}

// These anchors name the copies of something that was forgotten. They give a position, because a hash of the text would
// let someone guess it.
const (
	// TitleAnchor stands for a pull request's title wherever it is quoted, and for its code.
	TitleAnchor = "title"
	// MessagePrefix is followed by a commit's hash, and if only one line of its message is meant,
	// by a colon and that line's number.
	MessagePrefix = "message-"
	// CodePrefix is followed by the path of a file of the pull request, or by nothing for all its files.
	CodePrefix = "code-"
	// QuotesPrefix is followed by the anchor of a text whose quotations are meant.
	QuotesPrefix = "quotes-"
)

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

// Whole reports whether the tombstone names a whole pull request or repository.
func (t Tombstone) Whole() bool { return t.Anchor == "" && t.Account.Login == "" }

// Message gives the commit whose message the tombstone names, if any, and the line. The line 0 stands for all.
func (t Tombstone) Message() (sha string, line int) {
	if sha, ok := strings.CutPrefix(t.Anchor, Committed.Info().Prefix); ok {
		return sha, 0
	}
	place, ok := strings.CutPrefix(t.Anchor, MessagePrefix)
	if !ok {
		return "", 0
	}
	sha, digits, _ := strings.Cut(place, ":")
	line, _ = strconv.Atoi(digits) // With no number it is 0.
	return sha, line
}

// Tombstones holds many, so that those of one pull request or commit are found without a pass over all.
type Tombstones struct {
	all      []Tombstone
	has      map[Tombstone]bool
	accounts []Tombstone
	byNumber map[int][]Tombstone
	lines    map[string][]int // by the hash of their commit
}

// NewTombstones indexes some tombstones.
func NewTombstones(list ...Tombstone) *Tombstones {
	s := &Tombstones{has: map[Tombstone]bool{}, byNumber: map[int][]Tombstone{}, lines: map[string][]int{}}
	for _, t := range list {
		s.Add(t)
	}
	return s
}

// Add reports whether the tombstone is new.
func (s *Tombstones) Add(t Tombstone) bool {
	if s.has[t] {
		return false
	}
	s.all, s.has[t] = append(s.all, t), true
	if sha, line := t.Message(); sha != "" {
		s.lines[sha] = append(s.lines[sha], line)
	}
	switch {
	case t.Account.Login != "":
		s.accounts = append(s.accounts, t)
	case !strings.HasPrefix(t.Anchor, MessagePrefix):
		s.byNumber[t.Number] = append(s.byNumber[t.Number], t)
	}
	return true
}

// All lists them in the order in which they were added.
func (s *Tombstones) All() []Tombstone { return s.all }

// Anchors gives those that are forgotten of a pull request. The anchor "" stands for all of it.
// With the number 0 it asks about the repository alone.
func (s *Tombstones) Anchors(repo Repo, number int) map[string]bool {
	anchors := map[string]bool{}
	for _, n := range []int{0, number} {
		for _, t := range s.byNumber[n] {
			if t.Covers(repo, number) {
				anchors[t.Anchor] = true
			}
		}
	}
	return anchors
}

// Whole reports whether a whole pull request was forgotten. With the number 0 it asks about the repository.
func (s *Tombstones) Whole(repo Repo, number int) bool { return s.Anchors(repo, number)[""] }

// Accounts lists those whose texts are forgotten in a repository.
func (s *Tombstones) Accounts(repo Repo) (accounts []Account) {
	for _, t := range s.accounts {
		if t.Repo == (Repo{}) || t.Covers(repo, 0) {
			accounts = append(accounts, t.Account)
		}
	}
	return accounts
}

// Lines lists the forgotten lines of a commit's message. The line 0 stands for all.
func (s *Tombstones) Lines(sha string) []int { return s.lines[sha] }
