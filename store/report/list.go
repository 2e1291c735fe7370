package report

// These are who asks, in the order of the list.
const (
	maintainer = "For a maintainer"
	lead       = "For a team's lead"
	releaser   = "For a release"
	auditor    = "For an audit"
)

// All lists the reports by who asks. Each has a file of its name.
var All = withFiles([]Report{
	{Name: "waiting-on", For: maintainer, Shape: Keyed, OfPeople: true, HasEach: true, Empty: noneOpen},
	{Name: "stale", For: maintainer, Dated: "last_active", OfPeople: true, Empty: "no open pull request is that idle"},
	{Name: "new-contributors", For: maintainer, Period: Opened, Shape: Sums, OfPeople: true, CountsHours: true},
	{Name: "who-knows", For: maintainer, Period: Landed, Shape: Keyed,
		Empty: "no list of files is archived; a sync or a clone has them"},
	{Name: "flaky-checks", For: maintainer, Shape: Keyed, Needs: Checks,
		Empty: "no archived check failed and then passed"},
	{Name: "milestone-burndown", For: maintainer, Shape: Series, Empty: "no open pull request ever had a milestone"},
	{Name: "reverts", For: maintainer, Dated: "reverted", Needs: WholeCode, Empty: "no revert has landed"},

	{Name: "cycle-time", For: lead, Period: Landed, Shape: Sums, OfPeople: true, CountsHours: true, Needs: Drafts},
	{Name: "where-time-goes", For: lead, Period: Landed, Shape: Sums, OfPeople: true, Needs: Drafts, Empty: noTexts},
	{Name: "first-response", For: lead, Shape: Sums, OfPeople: true, CountsHours: true, Needs: Drafts},
	{Name: "first-review", For: lead, Shape: Sums, OfPeople: true, CountsHours: true, Needs: Drafts, Empty: noTexts},
	{Name: "time-to-approval", For: lead, Period: Landed, Shape: Sums, OfPeople: true, CountsHours: true, Needs: Drafts,
		Empty: noTexts},
	{Name: "review-requests", For: lead, Shape: Keyed, OfPeople: true, Empty: "no request for a review is archived"},
	{Name: "review-load", For: lead, Shape: Keyed, Empty: "no review and no review comment is archived"},
	{Name: "merge-queue", For: lead, Shape: Sums, OfPeople: true, Empty: "no archived event shows a merge queue"},
	{Name: "size-and-wait", For: lead, Period: Landed, Shape: Keyed, OfPeople: true, CountsHours: true,
		Empty: "no sizes are archived"},
	{Name: "time-under-label", For: lead, Shape: Keyed, OfPeople: true, Empty: "no label is archived with its date"},
	{Name: "throughput", For: lead, Shape: Sums, OfPeople: true},
	{Name: "landing-rate", For: lead, Period: Opened, Shape: Sums, By: AuthorKind, Needs: WholeCode},
	{Name: "revert-rate", For: lead, Period: Landed, Shape: Sums, Needs: WholeCode},
	{Name: "bots-and-people", For: lead, Shape: Sums},

	{Name: "release-contents", For: releaser, Dated: "released", Needs: WholeCode | Git, Empty: noTags},
	{Name: "time-to-release", For: releaser, Period: Landed, Shape: Sums, OfPeople: true, Needs: WholeCode | Git,
		Empty: noTags},
	{Name: "backports", For: releaser, Period: Landed, Dated: "landed", Needs: WholeCode,
		Empty: "nothing was found to be a backport"},

	{Name: "audit", For: auditor, Period: Landed, Dated: "landed_at", Samples: true,
		Needs: Ledger | WholeCode | Checks | Pushes},
	{Name: "verdicts", For: auditor, Period: Landed, Shape: Sums, Needs: Ledger | WholeCode},
	{
		Name: "merged-without-approval", For: auditor, Period: Landed, Dated: "merged", Samples: true,
		Needs: Ledger | WholeCode,
		Audit: "verdict:unapproved,self_approved,outsiders_only,unknown", Empty: noSuchLanding,
	},
	{
		Name: "pushed-after-approval", For: auditor, Period: Landed, Dated: "merged", Samples: true,
		Needs: Ledger | WholeCode,
		Audit: "verdict:changed_after_approval", Empty: noSuchLanding,
	},
	{
		Name: "merged-while-red", For: auditor, Period: Landed, Dated: "merged", Samples: true, Needs: Ledger | Checks,
		Audit: "checks:failure,pending", Empty: noSuchLanding,
	},
	{Name: "landed-over-objections", For: auditor, Period: Landed, Dated: "landed", Needs: Ledger,
		Empty: noSuchLanding},
	{Name: "against-the-rules", For: auditor, Period: Landed, Dated: "merged", Needs: Ledger | BranchRules,
		Empty: noSuchLanding},
	{Name: "direct-pushes", For: auditor, Dated: "coalesce(pushed_at, committed_at)", OfCommits: true,
		Needs: WholeCode | Pushes, Empty: "no direct push is archived"},
	{Name: "edited-and-deleted", For: auditor, Dated: "coalesce(changed_at, written)", QuotesHistory: true,
		Empty: "no archived text has been edited or deleted"},
})

// These say why a report has no rows.
const (
	noneOpen      = "no pull request is open, or the archive lacks their comments or reviews"
	noTexts       = "nothing was reviewed, or the archive lacks comments or reviews"
	noTags        = "no archived tag holds a pull request"
	noSuchLanding = "no archived landing is known to be like that"
)
