package code

import (
	"slices"
	"strings"
	"time"

	"github.com/prarchive/prarchive/store/derive"
	"github.com/prarchive/prarchive/store/model"
)

// LineCommit is one commit of a branch's first-parent history.
type LineCommit struct {
	SHA, Merged string
	At          model.Time
	Sum         uint64      // see model.Print
	Print       model.Print // only its files, and only if it has Claims
	Claims      []int       // the pull requests that its message says that it is
	Number      int         // the pull request that brought it; Tie sets it
}

// Candidate is what Tie needs to know of a pull request that is no longer open.
type Candidate struct {
	Number                    int
	Landed                    bool // as GitHub shows it
	Head, MergeSHA, LandedSHA string
	CreatedAt, ClosedAt       model.Time
	Commits                   []string    // its own, shortened
	Sum                       uint64      // of its head; 0 if that is not known
	Print                     model.Print // of its head, unless it has landed
	Found                     model.Found

	tied bool
}

// Tie sets the Number of each commit, and the Found of each pull request whose landing only a branch shows.
// It takes the surer signs first, so that a pull request which has its commits is not also given a later copy of them.
func Tie(lines [][]LineCommit, pulls []*Candidate) {
	t := matcher{
		byNumber: map[int]*Candidate{}, byHead: map[string][]*Candidate{}, byLanding: map[string][]*Candidate{},
		bySum: map[run][]*Candidate{},
	}
	for _, p := range pulls {
		t.byNumber[p.Number], t.byHead[p.Head] = p, append(t.byHead[p.Head], p)
		for _, sha := range []string{p.MergeSHA, p.LandedSHA} {
			t.byLanding[sha] = append(t.byLanding[sha], p)
		}
		for _, length := range []int{1, len(p.Commits)} {
			if p.Sum != 0 && length > 0 && length <= longestRun {
				t.bySum[run{p.Sum, length}] = append(t.bySum[run{p.Sum, length}], p)
			}
		}
	}
	delete(t.byHead, "")
	delete(t.byLanding, "")
	for _, pass := range []func([]LineCommit, int){t.byHashes, t.byWords, t.extend, t.byPatch} {
		for _, line := range lines {
			for i := range line {
				pass(line, i)
			}
		}
	}
}

// longestRun is the most commits that GitHub lists for a pull request.
const longestRun = 250

// run is some commits in a row.
type run struct {
	sum    uint64
	length int
}

type matcher struct {
	byNumber          map[int]*Candidate
	byHead, byLanding map[string][]*Candidate
	bySum             map[run][]*Candidate
}

func (p *Candidate) take(c *LineCommit, how derive.LandingKind) {
	c.Number, p.tied = p.Number, true
	if !p.Landed {
		p.Found = model.Found{How: string(how), At: c.At, SHA: c.SHA}
	}
}

// couldBring keeps out a commit from before the pull request, or from long after it was given up.
func (p *Candidate) couldBring(c *LineCommit) bool {
	return !p.tied && c.At >= p.CreatedAt && c.At <= p.ClosedAt.Add(90*24*time.Hour)
}

// byHashes finds a commit's pull request by hashes. Several can match, because GitHub also calls a pull request merged
// when another one brings its commits in.
func (t matcher) byHashes(line []LineCommit, i int) {
	c := &line[i]
	var best *Candidate
	var bestSigns []int
	for _, p := range slices.Concat(t.byHead[c.Merged], t.byLanding[c.SHA], t.byHead[c.SHA]) {
		signs := marks(p.Landed, p.Head == c.Merged, p.MergeSHA == c.SHA && p.Head != c.SHA,
			slices.Contains(c.Claims, p.Number), p.MergeSHA == c.SHA, p.Head == c.SHA)
		if (p.Landed || p.Head == c.Merged && p.couldBring(c)) && slices.Compare(signs, bestSigns) > 0 {
			best, bestSigns = p, signs
		}
	}
	if best != nil {
		best.take(c, derive.LandedByPatch)
	}
}

func marks(signs ...bool) []int {
	all := make([]int, len(signs))
	for i, sign := range signs {
		if sign {
			all[i] = 1
		}
	}
	return all
}

// byWords takes several commits in a row, since some projects put their trailer on each.
func (t matcher) byWords(line []LineCommit, i int) {
	c := &line[i]
	for _, number := range c.Claims {
		p := t.byNumber[number]
		// A commit that was taken from another project can end in that project's number.
		if p == nil || c.Number != 0 {
			continue
		}
		followsOwn := i > 0 && line[i-1].Number == number && !p.Landed
		if followsOwn || p.couldBring(c) && p.Print.SharesFile(c.Print) {
			p.take(c, derive.LandedByCommit)
		}
	}
}

// extend gives a pull request the commits before its last one, if it was rebased or fast-forwarded onto the branch.
func (t matcher) extend(line []LineCommit, last int) {
	p := t.byNumber[line[last].Number]
	if p == nil || line[last].Merged != "" && line[last].SHA != p.Head {
		return
	}
	first, sum := last, line[last].Sum
	for i := last - 1; i >= 0 && line[i].Number == 0 && last-i < longestRun &&
		(sum != p.Sum || first > i+1 || line[last].SHA == p.Head); i-- {
		own := slices.ContainsFunc(p.Commits, func(start string) bool { return strings.HasPrefix(line[i].SHA, start) })
		sum += line[i].Sum
		if own || first == i+1 && slices.Contains(line[i].Claims, p.Number) ||
			p.Sum != 0 && sum == p.Sum && last-i < len(p.Commits) {
			first = i
		}
	}
	for i := first; i < last; i++ {
		line[i].Number = p.Number
	}
}

// byPatch looks for a pull request's change in one commit, or in as many in a row as it has.
func (t matcher) byPatch(line []LineCommit, last int) {
	var sum uint64
	for first := last; first >= 0 && line[first].Number == 0 && last-first < longestRun; first-- {
		sum += line[first].Sum
		// Of two pull requests with the same change, the later one has replaced the other.
		for _, p := range slices.Backward(t.bySum[run{sum, last - first + 1}]) {
			if p.couldBring(&line[last]) {
				for i := first; i <= last; i++ {
					p.take(&line[i], derive.LandedByPatch)
				}
				return
			}
		}
	}
}
