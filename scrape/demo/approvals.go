package demo

import (
	"context"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
)

var (
	passerBy = model.Account{Login: "demo-passer-by", ID: 1<<52 + 6, Type: model.User}
	queue    = model.Account{Login: "demo-queue", ID: 1<<52 + 7, Type: model.User}
)

const rules = `bots = ["demo-queue"]
approvers = ["demo-reviewer"]
owners = [{ path = "src", owner = "core" }, { path = "docs", owner = "writers" }]

[teams]
maintainers = ["demo-lead", "demo-reviewer"]
`

// withApprovals gives the pull requests that show other ways to approve and to land.
func withApprovals() []*Story {
	acked := Open(28, regular, "2026-06-22T08:00:00Z", "Explain the ranking", "").Touch("docs/ranking.md", 40, 0)
	acked.After(3).Comment(lead, "Concept ACK").As("OWNER").After(20).
		Comment(reviewer, "Tested ACK "+acked.Pull.HeadSHA[:10]).As("CONTRIBUTOR").After(1).Merge(lead)
	return []*Story{
		acked,
		Open(29, newcomer, "2026-06-23T14:00:00Z", "Trim trailing spaces in queries", "").
			After(2).Comment(lead, "Thanks!\n\nbors r+").As("OWNER").After(0.5).
			Land(queue, "Trim trailing spaces in queries (#29)"),
		Open(30, lead, "2026-06-24T10:00:00Z", "Send usage statistics", "").
			After(1).Review(passerBy, model.Approved, "").As("NONE").After(0.5).Merge(lead),
	}
}

// setRules leaves alone any rules that the user has set.
func setRules(ctx context.Context, archive *store.Writer) error {
	if own, err := archive.Rules(); err != nil || own != "" {
		return err
	}
	return archive.SetRules(ctx, rules)
}
