package verify

import (
	"slices"

	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/read"
)

// pick is a pull request to compare.
type pick struct {
	repo *repo
	read.Holding
}

func (p pick) ref() model.Ref { return model.Ref{Repo: p.repo.Repo.Name, Number: p.Number} }

// estimate is on the high side of the units that reading it through both APIs takes.
func (p pick) estimate() int { return 10 + p.Items/30 + p.Files/50 }

// sample picks the pull requests to compare, in order of importance. Those that were named or are damaged always come.
// The longest timelines are next, since batches and paging are likeliest to fail on them. Then come those that
// the listing casts doubt on, and the rest are drawn at random.
func (v *verifier) sample(repos []*repo) []pick {
	var certain, pool []pick
	for _, r := range repos {
		for _, h := range r.Pulls {
			p := pick{r, h}
			switch {
			case r.live.ID == 0:
			case slices.Contains(v.Pulls, p.ref()) || r.sampled && h.Items < h.Written:
				certain = append(certain, p)
			case r.sampled && !h.Gone:
				pool = append(pool, p)
			}
		}
	}
	v.random.Shuffle(len(pool), func(i, j int) { pool[i], pool[j] = pool[j], pool[i] })
	share := (v.Sample + 4) / 5
	longest := slices.SortedStableFunc(slices.Values(pool), func(a, b pick) int { return b.Timeline - a.Timeline })
	doubted := slices.DeleteFunc(slices.Clone(pool), func(p pick) bool { return !p.repo.longer[p.Number] })
	var drawn []pick
	taken := map[pick]bool{}
	for _, p := range slices.Concat(longest[:min(share, len(longest))], doubted[:min(2*share, len(doubted))], pool) {
		if !taken[p] && len(drawn) < v.Sample {
			drawn, taken[p] = append(drawn, p), true
		}
	}
	return append(certain, drawn...)
}
