package merge_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/prarchive/prarchive/store/merge"
	"github.com/prarchive/prarchive/store/model"
)

func TestEveryResultOfARunIsKeptInAnyOrder(t *testing.T) {
	attempt := func(state string, start, end model.Time) model.Check {
		return model.Check{
			SHA: "h", Kind: model.CheckRun, ID: 1, Name: "test", State: state, StartedAt: start, CompletedAt: end,
		}
	}
	seen := []model.Check{
		attempt("pending", "1", ""), attempt("failure", "1", "2"), attempt("pending", "3", ""),
		attempt("success", "3", "4"), attempt("pending", "5", ""),
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 30 {
		random.Shuffle(len(seen), func(i, j int) { seen[i], seen[j] = seen[j], seen[i] })
		var r model.Record
		for _, c := range seen {
			merge.Checks(&r, []model.Check{c}, nil)
		}
		var got []string
		for _, c := range r.Checks {
			got = append(got, fmt.Sprint(c.State, " ", c.Replaced))
		}
		if want := []string{"failure true", "success true", "pending false"}; !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	}
}
