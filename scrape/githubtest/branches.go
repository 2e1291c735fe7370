package githubtest

import (
	"slices"

	"github.com/prarchive/prarchive/store/model"
)

const defaultBranch = "main"

// Push updates a branch now.
func (r *Repo) Push(by model.Account, branch, how, before, after string) {
	r.clock.LastID++
	r.PushedAt, r.Pushes = r.clock.Now, append(r.Pushes, model.Push{
		ID: r.clock.LastID, Branch: branch, Actor: by, At: r.clock.Now, How: how, Before: before, After: after,
	})
}

func (r *Repo) activity(ref string) any {
	if r.WithholdsPushes {
		return withheld
	}
	rows := []object{}
	for _, p := range slices.Backward(r.Pushes) {
		if "refs/heads/"+p.Branch == ref {
			rows = append(rows, object{
				"id": p.ID, "ref": ref, "before": p.Before, "after": p.After, "timestamp": p.At, "activity_type": p.How,
				"actor": userJSON(p.Actor),
			})
		}
	}
	return rows
}

// rulesOf takes those of all branches if the branch is "".
func (r *Repo) rulesOf(branch, source string) []model.BranchRule {
	return slices.DeleteFunc(slices.Clone(r.Rules), func(rule model.BranchRule) bool {
		return rule.Source != source || branch != "" && rule.Branch != branch
	})
}

func requiredChecks(rule model.BranchRule) []object {
	return each(rule.RequiredChecks(), func(name string) object { return object{"context": name} })
}

func (r *Repo) refNode(branch string) object {
	var rules []object
	for _, rule := range r.rulesOf(branch, model.Ruleset) {
		set := object{"databaseId": rule.ID, "name": rule.Name, "createdAt": rule.NotBefore,
			"updatedAt": rule.StartedAt}
		rules = append(rules, object{"type": "PULL_REQUEST", "repositoryRuleset": set, "parameters": object{
			"__typename": "PullRequestParameters", "requiredApprovingReviewCount": rule.Approvals,
		}}, object{"type": "REQUIRED_STATUS_CHECKS", "repositoryRuleset": set, "parameters": object{
			"__typename": "RequiredStatusChecksParameters", "requiredStatusChecks": requiredChecks(rule),
		}})
	}
	node := object{"name": branch, "rules": connection(rules, func(rule object) object { return rule })}
	for _, rule := range r.rulesOf(branch, model.Classic) {
		node["refUpdateRule"] = object{
			"pattern": branch, "requiredApprovingReviewCount": rule.Approvals,
			"requiredStatusCheckContexts": rule.RequiredChecks(),
		}
	}
	return node
}

func rulesetJSON(rule model.BranchRule) object {
	return object{"id": rule.ID, "name": rule.Name, "created_at": rule.NotBefore, "updated_at": rule.StartedAt}
}

func (r *Repo) rulesJSON(branch string) []object {
	rules := []object{}
	for _, rule := range r.rulesOf(branch, model.Ruleset) {
		rules = append(rules,
			object{"type": "pull_request", "ruleset_id": rule.ID,
				"parameters": object{"required_approving_review_count": rule.Approvals}},
			object{"type": "required_status_checks", "ruleset_id": rule.ID,
				"parameters": object{"required_status_checks": requiredChecks(rule)}})
	}
	return rules
}
