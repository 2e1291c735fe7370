package branches

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

// maxRefs is how many branches one query asks about. Each is one connection, so that is one point.
const maxRefs = 100

const refFragment = `fragment Rules on Ref {
  name
  refUpdateRule {
    pattern requiredApprovingReviewCount requiredStatusCheckContexts requiresCodeOwnerReviews
    requiresConversationResolution requiresSignatures requiresLinearHistory allowsForcePushes allowsDeletions
  }
  rules(first: 100) {
    pageInfo { hasNextPage }
    nodes {
      type
      repositoryRuleset { id: databaseId name created_at: createdAt updated_at: updatedAt }
      parameters {
        ... on PullRequestParameters {
          required_approving_review_count: requiredApprovingReviewCount
          dismiss_stale_reviews_on_push: dismissStaleReviewsOnPush
          require_code_owner_review: requireCodeOwnerReview
          require_last_push_approval: requireLastPushApproval
          required_review_thread_resolution: requiredReviewThreadResolution
        }
        ... on RequiredStatusChecksParameters {
          required_status_checks: requiredStatusChecks { context }
          strict_required_status_checks_policy: strictRequiredStatusChecksPolicy
        }
      }
    }
  }
}`

type ref struct {
	Name    string      `json:"name"`
	Classic *protection `json:"refUpdateRule"`
	Rules   *struct {
		PageInfo struct {
			HasNextPage bool `json:"hasNextPage"`
		} `json:"pageInfo"`
		Nodes []listedRule `json:"nodes"`
	} `json:"rules"`
}

type repoAnswer struct {
	ID       int64           `json:"databaseId"`
	PushedAt model.Time      `json:"pushedAt"`
	Default  *ref            `json:"defaultBranchRef"`
	Refs     map[string]*ref `json:",embed"` // by alias
}

type answerData struct {
	Repos map[string]*repoAnswer `json:",embed"` // by alias
}

// ReadGraphQL answers many questions in few queries, by the id of each repository. It leaves out a repository of which
// GitHub gave no whole answer, so that REST can be asked.
func ReadGraphQL(ctx context.Context, client *transport.Client, questions []Question) (map[int64]*Overview, error) {
	overviews, failed := map[int64]*Overview{}, map[int64]bool{}
	for _, some := range pack(questions) {
		answer, err := transport.Ask[answerData](ctx, client, query(some), transport.Yield)
		if err != nil && !errors.Is(err, transport.ErrServer) {
			return nil, err
		}
		for i, q := range some {
			if overviews[q.Repo.ID] == nil {
				overviews[q.Repo.ID] = &Overview{}
			}
			if err != nil || !overviews[q.Repo.ID].add(q, alias(i), answer) {
				failed[q.Repo.ID] = true
			}
		}
	}
	maps.DeleteFunc(overviews, func(id int64, _ *Overview) bool { return failed[id] })
	return overviews, nil
}

// pack divides questions among queries. A repository with very many branches is in several.
func pack(questions []Question) (queries [][]Question) {
	room := 0
	for _, q := range questions {
		for first := true; first || len(q.Branches) > 0; first = false {
			count := min(len(q.Branches), maxRefs-1)
			if room < count+1 {
				queries, room = append(queries, nil), maxRefs
			}
			last := &queries[len(queries)-1]
			*last, room = append(*last, Question{q.Repo, q.Branches[:count]}), room-count-1
			q.Branches = q.Branches[count:]
		}
	}
	return queries
}

func alias(i int) string { return fmt.Sprint("a", i) }

func query(questions []Question) string {
	var s strings.Builder
	for i, q := range questions {
		owner, name := q.Repo.Split()
		fmt.Fprintf(&s, "%s: repository(owner: %q, name: %q) { databaseId pushedAt defaultBranchRef { ...Rules }",
			alias(i), owner, name)
		for j, branch := range q.Branches {
			// GraphQL spells a string as JSON does.
			fmt.Fprintf(&s, " %s: ref(qualifiedName: %s) { ...Rules }", alias(j),
				db.JSONText(new("refs/heads/"+branch)))
		}
		s.WriteString(" }\n")
	}
	return "query { rateLimit { cost }\n" + s.String() + "}\n" + refFragment
}

// add takes one repository's part of an answer, and reports whether that was whole.
func (o *Overview) add(q Question, key string, answer *transport.Answer[answerData]) bool {
	repo := cmp.Or(answer.Data, &answerData{}).Repos[key]
	if repo == nil || repo.ID != q.Repo.ID || slices.ContainsFunc(answer.Errors, func(e transport.QueryError) bool {
		return (len(e.Path) == 0 || string(e.Path[0]) == key) && !noRulesOnPlan(e.Message) &&
			!slices.Contains(e.Path, "repositoryRuleset")
	}) {
		return false
	}
	o.At, o.PushedAt = answer.At.Time(), repo.PushedAt
	refs := map[string]*ref{}
	for j, branch := range q.Branches {
		refs[branch] = repo.Refs[alias(j)]
	}
	if repo.Default != nil {
		o.Default, refs[repo.Default.Name] = repo.Default.Name, repo.Default
	}
	for _, branch := range slices.Sorted(maps.Keys(refs)) {
		r := refs[branch]
		read := model.RuleRead{Branch: branch, At: o.At, Gone: r == nil,
			Sources: []string{model.Ruleset, model.Classic}}
		if r != nil && r.Rules != nil {
			read.Rules = rulesetsOf(branch, r.Rules.Nodes)
			if r.Rules.PageInfo.HasNextPage {
				return false
			}
		}
		if r != nil && r.Classic != nil {
			read.Rules = append(read.Rules, r.Classic.rule(branch))
		}
		o.Reads = append(o.Reads, read)
	}
	return true
}
