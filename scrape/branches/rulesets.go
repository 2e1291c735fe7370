package branches

import (
	"cmp"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/store/model"
)

// rule is one rule of a ruleset, as REST gives it. GraphQL's aliases give its fields the same names.
type rule struct {
	Type       string `json:"type"`
	Parameters struct {
		Approvals int `json:"required_approving_review_count,omitzero"`
		Checks    []struct {
			Context string      `json:"context"`
			Rest    source.Rest `json:",embed"`
		} `json:"required_status_checks,omitzero"`
		Rest source.Rest `json:",embed"`
	} `json:"parameters,omitzero"`
}

// listedRule is a rule in the list of those that hold for a branch.
type listedRule struct {
	rule
	RulesetID int64    `json:"ruleset_id"`
	Ruleset   *ruleset `json:"repositoryRuleset"`
}

type ruleset struct {
	ID        int64      `json:"id"`
	Name      string     `json:"name"`
	CreatedAt model.Time `json:"created_at"`
	UpdatedAt model.Time `json:"updated_at"`
}

// rulesetsOf gathers a branch's rules by their rulesets. A ruleset that the token may not see has no name and no date.
func rulesetsOf(branch string, listed []listedRule) (all []model.BranchRule) {
	rules, checks := map[int64][]rule{}, map[int64][]string{}
	for _, l := range listed {
		set := cmp.Or(l.Ruleset, &ruleset{ID: l.RulesetID})
		i := slices.IndexFunc(all, func(r model.BranchRule) bool { return r.ID == set.ID })
		if i < 0 {
			i, all = len(all), append(all, model.BranchRule{
				Branch: branch, Source: model.Ruleset, ID: set.ID, Name: model.CleanText(set.Name),
				StartedAt: set.UpdatedAt, NotBefore: set.CreatedAt,
			})
		}
		l.Type = strings.ToLower(l.Type)
		all[i].Approvals, rules[set.ID] = max(all[i].Approvals, l.Parameters.Approvals), append(rules[set.ID], l.rule)
		for _, check := range l.Parameters.Checks {
			checks[set.ID] = append(checks[set.ID], check.Context)
		}
	}
	for i, set := range all {
		all[i].Checks, all[i].Detail = checkNames(checks[set.ID]), source.Detail(&struct {
			Rules []rule `json:"rules"`
		}{rules[set.ID]})
	}
	return all
}

// protection is a branch's classic protection, as anyone who can read the repository sees it.
type protection struct {
	Pattern   string   `json:"pattern"`
	Approvals int      `json:"requiredApprovingReviewCount"`
	Checks    []string `json:"requiredStatusCheckContexts"`
	flags
}

type flags struct {
	CodeOwners    bool `json:"requiresCodeOwnerReviews,omitzero"`
	Resolution    bool `json:"requiresConversationResolution,omitzero"`
	Signatures    bool `json:"requiresSignatures,omitzero"`
	LinearHistory bool `json:"requiresLinearHistory,omitzero"`
	ForcePushes   bool `json:"allowsForcePushes,omitzero"`
	Deletions     bool `json:"allowsDeletions,omitzero"`
}

func (p protection) rule(branch string) model.BranchRule {
	return model.BranchRule{
		Branch: branch, Source: model.Classic, Name: model.CleanText(p.Pattern), Approvals: p.Approvals,
		Checks: checkNames(p.Checks), Detail: source.Detail(&p.flags),
	}
}
