package code

import (
	"fmt"
	"testing"
)

func TestWhichPullRequestBroughtEachCommit(t *testing.T) {
	const (
		opened    = "2026-01-01T00:00:00Z"
		during    = "2026-01-02T00:00:00Z"
		closed    = "2026-01-03T00:00:00Z"
		muchLater = "2026-06-01T00:00:00Z"
	)
	for name, c := range map[string]struct {
		pull Candidate
		line []LineCommit
		want string // the number of each commit, and how the branch shows a landing that GitHub does not
	}{
		"a merge commit": {
			Candidate{Landed: true, Head: "h"}, []LineCommit{{SHA: "a"}, {SHA: "b", Merged: "h"}}, "0 7 ",
		},
		"a squash": {Candidate{Landed: true, MergeSHA: "a"}, []LineCommit{{SHA: "a"}, {SHA: "b"}}, "7 0 "},
		"a rebase of two commits": {
			Candidate{Landed: true, MergeSHA: "c", Commits: []string{"x", "y"}, Sum: 5},
			[]LineCommit{{SHA: "a", Sum: 9}, {SHA: "b", Sum: 2}, {SHA: "c", Sum: 3}}, "0 7 7 ",
		},
		"its number in the message": {Candidate{}, []LineCommit{{SHA: "a", At: during, Claims: []int{7}}}, "7 commit"},
		"its patch":                 {Candidate{Sum: 5}, []LineCommit{{SHA: "a", At: during, Sum: 5}}, "7 patch"},
		"its patch, twice": {
			Candidate{Sum: 5}, []LineCommit{{SHA: "a", At: during, Sum: 5}, {SHA: "b", At: closed, Sum: 5}},
			"7 0 patch",
		},
		"its patch, long after it was closed": {
			Candidate{Sum: 5}, []LineCommit{{SHA: "a", At: muchLater, Sum: 5}}, "0 ",
		},
	} {
		c.pull.Number, c.pull.CreatedAt, c.pull.ClosedAt = 7, opened, closed
		Tie([][]LineCommit{c.line}, []*Candidate{&c.pull})
		got := ""
		for _, commit := range c.line {
			got += fmt.Sprint(commit.Number, " ")
		}
		got += c.pull.Found.How
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
