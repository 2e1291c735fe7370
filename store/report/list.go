package report

// All lists the reports by name. Each has a file of that name.
var All = withFiles([]Report{
	{Name: "against-the-rules", Needs: Ledger | BranchRules},
	{Name: "audit", Samples: true, Needs: Ledger | WholeCode | Checks | Pushes},
	{Name: "bots-and-people", Groups: true},
	{Name: "cycle-time", Groups: true, CountsHours: true},
	{Name: "direct-pushes", Needs: WholeCode | Pushes},
	{Name: "edited-and-deleted", QuotesHistory: true},
	{Name: "first-response", Groups: true, CountsHours: true},
	{Name: "first-review", Groups: true, CountsHours: true},
	{Name: "flaky-checks", Needs: Checks},
	{Name: "merged-while-red", Samples: true, Needs: Ledger | Checks, Audit: "checks:failure,pending"},
	{
		Name: "merged-without-approval", Samples: true, Needs: Ledger | WholeCode,
		Audit: "verdict:unapproved,self_approved,outsiders_only,unknown",
	},
	{Name: "milestone-burndown"},
	{Name: "pushed-after-approval", Samples: true, Needs: Ledger | WholeCode, Audit: "verdict:changed_after_approval"},
	{Name: "release-contents", Needs: WholeCode | Git},
	{Name: "revert-rate", Groups: true, Needs: WholeCode},
	{Name: "reverts", Needs: WholeCode},
	{Name: "review-load", Groups: true},
	{Name: "size-and-wait", CountsHours: true},
	{Name: "throughput", Groups: true},
	{Name: "time-to-release", Groups: true, Needs: WholeCode | Git},
	{Name: "time-under-label"},
	{Name: "verdicts", Groups: true, Needs: Ledger | WholeCode},
	{Name: "waiting-on"},
})
