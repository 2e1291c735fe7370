package model

import (
	"slices"
)

// Commit is a commit in the history of a branch.
type Commit struct {
	SHA         string
	Merged      string // its second parent, if it is a merge
	Via         string // the commit of the branch's first-parent history that brought it, which may be itself
	AuthorName  string
	CommittedAt Time
	Message     string
	Print       Print // of its change from its first parent
}

// Branch is one read of a branch.
type Branch struct {
	Name    string
	Default bool
	ReadAt  Instant
	Tip     string
	// Its first-parent history, the oldest first, is the first Shared commits of the default branch, and then Line.
	Shared int
	Line   []string
}

// Release is the earliest tag that holds a commit.
type Release struct {
	SHA, Tag string
	Commit   string // what an annotated tag points to, when SHA is that of the tag itself
	At       Time
}

// Print is a fingerprint of a change. It is made of the added and removed lines, without their line numbers.
//
// In each of its 64-bit ids one half stands for what is removed and the other for what is added.
// So swapping the halves gives the id of the inverse.
type Print struct {
	// Sum adds up the added lines, less the removed ones.
	// The sums of commits in a row add up to that of their whole change.
	Sum   uint64      `json:"sum,omitzero"`
	Files []FilePrint `json:"files,omitempty"`
	Moved []uint64    `json:"moved,omitempty"` // the ids of what is only removed in order to be added elsewhere
}

// FilePrint is one file's part of a Print.
type FilePrint struct {
	Path   uint32   `json:"p"`
	ID     uint64   `json:"i"`
	Blocks []uint64 `json:"b,omitempty"` // an id for each run of changed lines, unless there are very many
}

// What a push has changed.
const (
	ChangeNone    = "none"   // the same tree
	ChangeRebase  = "rebase" // the same change on another base
	ChangeContent = "content"
)

// Comparison says how two heads of a pull request differ.
type Comparison struct {
	Before, After string
	Change        string // "" if one of them could not be had
	Same          bool   // they make the same change to their bases
	BeforeMadeAt  Time
}

// Interdiff is a Comparison with what the author changed.
type Interdiff struct {
	Comparison
	Diff    string
	Failure string
	TriedAt Time
}

// HeadCode is a pull request's head against its merge base.
type HeadCode struct {
	SHA, Base string
	Print     Print
	Patches   []Patch
	Failure   string
	TriedAt   Time
}

// PullCode is what one read of git has shown of a pull request.
type PullCode struct {
	Head       HeadCode // its SHA is "" if it was not read
	Interdiffs []Interdiff
	Findings   []Finding
}

// CodeWant is what is still to be read from git about a pull request.
type CodeWant struct {
	Number           int
	HeadSHA          string
	BaseRef, BaseSHA string
	ClosedAt         Time
	Commits          string // its own, as GitHub lists them; see revert.Hashes
	Head             bool   // its patch is wanted
	Pairs            []Comparison
}

// Found is a landing that only the branch shows.
type Found struct {
	How string
	At  Time
	SHA string
}

// Finding is what git has shown about a commit that claims to land a pull request, or about a change of its base.
type Finding struct {
	About  string // the commit's hash, or the anchor of the event
	Result Result
}

// FindingWant is a question for git about a pull request that has landed.
type FindingWant struct {
	CodeWant
	About string
	// Claimed means that only its message ties the commit About to the pull request.
	Claimed bool
	// If About is a change of base, these are the branch that it left, the time, and the heads which that branch has
	// had as a pull request's own.
	OldBase   string
	ChangedAt Time
	OldHeads  []string
}

// Result is the outcome of a Finding.
type Result string

// The results.
const (
	SameChange  Result = "same"      // it makes the pull request's change, and no more
	OtherChange Result = "other"     // it is the pull request, but with another change
	NoLanding   Result = "elsewhere" // the commit is not on the branch, or is other work
	NoResult    Result = "unknown"   // the commits that would tell are gone
)

// Finding gives what git has shown about a commit or an event, or "".
func (r *Record) Finding(about string) Result {
	for _, f := range r.Findings {
		if f.About == about {
			return f.Result
		}
	}
	return ""
}

// OmittedForgotten is why a patch is omitted that forget has removed.
const OmittedForgotten = "forgotten"

// Hashes lists the commits that it takes to read what is wanted.
func (w CodeWant) Hashes() []string {
	hashes := []string{w.HeadSHA, w.BaseSHA}
	for _, pair := range w.Pairs {
		hashes = append(hashes, pair.Before, pair.After)
	}
	return hashes
}

// SharesFile reports whether two changes touch the same file, or could: an empty Print may be one that is not known.
func (p Print) SharesFile(other Print) bool {
	paths := map[uint32]bool{}
	for _, f := range p.Files {
		paths[f.Path] = true
	}
	return len(p.Files) == 0 || len(other.Files) == 0 ||
		slices.ContainsFunc(other.Files, func(f FilePrint) bool { return paths[f.Path] })
}

// Paths gives the Print with nothing but the paths of its files, which takes far less memory.
func (p Print) Paths() (paths Print) {
	for _, f := range p.Files {
		paths.Files = append(paths.Files, FilePrint{Path: f.Path})
	}
	return paths
}
