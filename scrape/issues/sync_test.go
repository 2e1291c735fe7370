package issues_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/scrape/githubtest"
	"github.com/prarchive/prarchive/scrape/scrapetest"
	"github.com/prarchive/prarchive/store/model"
)

func TestIssuesAreReadOnlyWhenTheirPullRequestChanges(t *testing.T) {
	scrapetest.EachAPI(t, func(w *scrapetest.World) {
		asked := func() int {
			return len(slices.DeleteFunc(w.Requests(), func(request string) bool {
				return !strings.Contains(request, "...Said") && !strings.Contains(request, "/issues/9")
			}))
		}
		for _, number := range []int{90, 91} {
			w.Repo.Issues = append(w.Repo.Issues, model.Issue{
				Ref: model.Ref{Number: number}, Title: "Stalls", Body: "Steps", Author: githubtest.Bob,
				State:     model.Open,
				CreatedAt: w.Clock.Now, UpdatedAt: w.Clock.Now, Labels: []string{"bug"},
			})
			w.Repo.Open("x").Pull.Body = fmt.Sprintf("Fixes #%d, fixes hidden/repo#9", number)
		}
		w.Sync()
		const issues = `SELECT issue_number, title, author, state, labels, gone_at IS NULL FROM issues ORDER BY 1`
		w.Want(issues, `90|Stalls|Bob|open|["bug"]|1`, `91|Stalls|Bob|open|["bug"]|1`)
		first := asked()
		w.Sync()
		if again := asked(); first != map[model.Source]int{model.GraphQL: 1, model.REST: 3}[w.Options.Via] ||
			again != 0 {
			w.T.Fatalf("%d requests for issues, and then %d", first, again)
		}
		w.Repo.Issues = w.Repo.Issues[:1]
		w.Repo.Issues[0].State, w.Repo.Issues[0].UpdatedAt = model.Closed, w.Clock.Now
		for _, s := range w.Repo.Pulls {
			s.Merge(githubtest.Bob)
		}
		w.Sync()
		stands := map[model.Source]string{model.GraphQL: "0", model.REST: "1"}[w.Options.Via]
		w.Want(issues, `90|Stalls|Bob|closed|["bug"]|1`, `91|Stalls|Bob|open|["bug"]|`+stands)
	})
}
