package git

import (
	"container/heap"
	"context"
	"slices"
)

// What a walk knows of a commit.
const (
	fromHead = 1 << iota
	fromUpstream
	belowABase
)

// newestFirst is a heap.
type newestFirst []*commit

func (q newestFirst) Len() int           { return len(q) }
func (q newestFirst) Less(i, j int) bool { return q[i].seconds > q[j].seconds }
func (q newestFirst) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *newestFirst) Push(c any)        { *q = append(*q, c.(*commit)) }

func (q *newestFirst) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

// mergeBase gives the newest commit that a head shares with any of some upstream commits, or nil.
// `git merge-base` takes a process for each answer, and this is asked for every head of every pull request.
func (m *Mirror) mergeBase(ctx context.Context, head string, upstream ...string) (*commit, error) {
	marks, queue := map[string]int{}, &newestFirst{}
	paint := func(mark int, hashes ...string) error {
		for _, sha := range hashes {
			c, err := m.commit(ctx, sha)
			if err != nil {
				return err
			}
			if c != nil && marks[sha]&mark != mark {
				marks[sha] |= mark
				heap.Push(queue, c)
			}
		}
		return nil
	}
	var bases []*commit
	err := paint(fromHead, head)
	if err == nil {
		err = paint(fromUpstream, upstream...)
	}
	open := func(c *commit) bool { return marks[c.sha]&belowABase == 0 }
	for err == nil && slices.ContainsFunc(*queue, open) {
		c := heap.Pop(queue).(*commit)
		mark := marks[c.sha]
		if mark == fromHead|fromUpstream {
			bases, mark = append(bases, c), mark|belowABase
		}
		err = paint(mark, c.parents...)
	}
	if i := slices.IndexFunc(bases, open); i >= 0 {
		return bases[i], err
	}
	return nil, err
}
