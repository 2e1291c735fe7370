package branches

import (
	"context"
	"errors"
	"net/url"
	"slices"

	"github.com/prarchive/prarchive/scrape/rest"
	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store/model"
)

// ReadREST answers one question, with a request for each branch. Without withRules it reads only the repository.
func ReadREST(ctx context.Context, c *rest.Collector, q Question, withRules bool) (*Overview, error) {
	var repo struct {
		PushedAt    model.Time `json:"pushed_at"`
		Default     string     `json:"default_branch"`
		Permissions struct {
			Admin bool `json:"admin"`
		} `json:"permissions"`
	}
	at, err := rest.One(ctx, c, "repos/"+q.Repo.Name, &repo)
	o := &Overview{At: at.Time(), PushedAt: repo.PushedAt, Default: repo.Default}
	if err != nil || !withRules {
		return o, err
	}
	r := restReader{Collector: c, path: "repos/" + q.Repo.Name, admin: repo.Permissions.Admin}
	for _, branch := range slices.Compact(slices.Sorted(slices.Values(append(slices.Clip(q.Branches), o.Default)))) {
		if branch == "" {
			continue
		}
		read, err := r.read(ctx, branch)
		read.At = o.At
		switch {
		case err == nil:
			o.Reads = append(o.Reads, read)
		// A server from before rulesets has no such list.
		case transport.NotFound(err) || noRulesOnPlan(err.Error()):
			return o, nil
		case errors.Is(err, transport.ErrUnavailable):
			o.Refusal = err.Error()
			return o, nil
		default:
			return o, err
		}
	}
	return o, nil
}

type restReader struct {
	*rest.Collector
	path     string
	admin    bool
	rulesets []ruleset // read once a branch has any
}

func (r *restReader) read(ctx context.Context, branch string) (model.RuleRead, error) {
	read := model.RuleRead{Branch: branch, Sources: []string{model.Ruleset}}
	rules, err := rest.All[listedRule](ctx, r.Collector, r.path+"/rules/branches/"+url.PathEscape(branch))
	if err == nil && len(rules) > 0 && r.rulesets == nil {
		r.rulesets, err = rest.All[ruleset](ctx, r.Collector, r.path+"/rulesets")
	}
	if err != nil {
		return read, err
	}
	for i, rule := range rules {
		if j := slices.IndexFunc(r.rulesets, func(set ruleset) bool { return set.ID == rule.RulesetID }); j >= 0 {
			rules[i].Ruleset = &r.rulesets[j]
		}
	}
	read.Rules = rulesetsOf(branch, rules)
	if !r.admin {
		return read, nil // REST shows classic protection only to those who administer the repository.
	}
	var p restProtection
	_, err = rest.One(ctx, r.Collector, r.path+"/branches/"+url.PathEscape(branch)+"/protection", &p)
	switch {
	case err == nil:
		read.Rules = append(read.Rules, p.protection().rule(branch))
	case transport.NotFound(err):
	case errors.Is(err, transport.ErrUnavailable):
		r.admin = false
		return read, nil
	default:
		return read, err
	}
	read.Sources = append(read.Sources, model.Classic)
	return read, nil
}

type setting struct {
	Enabled bool `json:"enabled"`
}

type restProtection struct {
	Reviews struct {
		Approvals  int  `json:"required_approving_review_count"`
		CodeOwners bool `json:"require_code_owner_reviews"`
	} `json:"required_pull_request_reviews"`
	Checks struct {
		Names []string `json:"contexts"`
	} `json:"required_status_checks"`
	Resolution    setting `json:"required_conversation_resolution"`
	Signatures    setting `json:"required_signatures"`
	LinearHistory setting `json:"required_linear_history"`
	ForcePushes   setting `json:"allow_force_pushes"`
	Deletions     setting `json:"allow_deletions"`
}

func (p restProtection) protection() protection {
	return protection{Approvals: p.Reviews.Approvals, Checks: p.Checks.Names, flags: flags{
		p.Reviews.CodeOwners, p.Resolution.Enabled, p.Signatures.Enabled, p.LinearHistory.Enabled,
		p.ForcePushes.Enabled, p.Deletions.Enabled,
	}}
}
