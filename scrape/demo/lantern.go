package demo

import (
	"fmt"
	"time"

	"github.com/prarchive/prarchive/store/model"
)

// The accounts are named after roles, and are no real people.
var (
	lead     = model.Account{Login: "demo-lead", ID: 1<<52 + 1, Type: model.User}
	reviewer = model.Account{Login: "demo-reviewer", ID: 1<<52 + 2, Type: model.User}
	regular  = model.Account{Login: "demo-regular", ID: 1<<52 + 3, Type: model.User}
	newcomer = model.Account{Login: "demo-newcomer", ID: 1<<52 + 4, Type: model.User}
	bumper   = model.Account{Login: "demo-bumper[bot]", ID: 1<<52 + 5, Type: model.Bot}
)

const (
	cacheTitle = "Cache the search index between runs"
	cacheHunk  = "@@ -38,5 +38,7 @@ func (ix *Index) Open(dir string) error {\n \tpath := filepath.Join(dir, " +
		"\"index\")\n-\treturn ix.build(dir)\n+\tif ix.load(path) == nil {\n+\t\treturn nil\n+\t}"
)

// stories are the pull requests that each show something.
func stories() []*model.Snapshot {
	return append(cacheStory(),
		Open(2, lead, "2026-01-12T08:10:00Z", `Revert "`+cacheTitle+`"`,
			"Reverts demo/lantern#1\n\nA stale index hides new files on network drives.").
			ForcePush(lead, fmt.Sprintf("Revert %q\n\nThis reverts commit %s.", cacheTitle, MergeHash(1))).
			Event(model.Labeled, lead, "bug").After(0.3).Merge(lead).Snapshot(),

		Open(3, regular, "2026-01-19T13:00:00Z", `Reapply "`+cacheTitle+`"`,
			"Reverts demo/lantern#2\n\nThe cache is now keyed by content, not by modification time.").
			Touch("src/index.go", 96, 11).Event(model.Milestoned, lead, "1.0").Ask(regular, reviewer).
			After(20).Review(reviewer, model.Approved, "Works on a network drive too.").After(2).Merge(lead).Snapshot(),

		Open(4, newcomer, "2026-02-02T19:30:00Z", "Add a dark theme", "Follows the terminal's background colour.").
			Touch("src/theme.go", 240, 18).
			After(14).Event(model.Labeled, lead, "feature").Ask(lead, reviewer).After(30).
			Review(reviewer, model.Approved, "").
			After(5).ForcePush(newcomer, "Add a dark theme and make it the default").After(1).Merge(lead).Snapshot(),

		Open(5, bumper, "2026-02-09T04:00:00Z", "Bump the YAML parser from 2.1 to 2.2",
			"Upstream changes:\n\n> Revert \"Allow tabs in block scalars\"\n> Fix anchors in flow mappings").
			Touch("go.mod", 1, 1).Event(model.Labeled, bumper, "dependencies").After(6).
			Review(lead, model.Approved, "").
			Event(model.AddedToMergeQueue, lead, "").After(0.5).Merge(lead).Snapshot(),

		Open(6, regular, "2026-03-03T10:00:00Z", "Rewrite the tokenizer",
			"A hand-written scanner, about twice as fast.").Touch("src/token.go", 910, 640).
			Event(model.Milestoned, lead, "1.0").Ask(regular, lead).After(70).
			Review(lead, model.ChangesRequested, "Too much at once. Could this be split?").
			After(200).Event(model.Demilestoned, lead, "1.0").Event(model.ClosedEvent, regular, "").Snapshot(),

		Open(7, newcomer, "2026-06-15T16:45:00Z", "Search inside zip files", "Needs a decision on nested archives.").
			Touch("src/zip.go", 130, 4).
			After(3).Event(model.Labeled, lead, "feature").Event(model.Milestoned, lead, "1.1").Ask(lead, reviewer).
			Snapshot(),
	)
}

// cacheStory is read twice, so that the archive keeps what GitHub would have lost.
func cacheStory() []*model.Snapshot {
	const (
		firstPlan = "Saves the index on exit and loads it on start."
		firstTry  = "Start-up drops from 4 s to 2 s here."
		regretted = "Ignore this, wrong branch."
	)
	s := Open(1, regular, "2026-01-05T09:00:00Z", "WIP: cache the index", firstPlan).Touch("src/index.go", 84, 9)
	s.Pull.Draft = true
	s.After(1).Event(model.Labeled, lead, "performance").Event(model.Milestoned, lead, "1.0").
		After(4).Comment(regular, firstTry).
		After(19).Event(model.Renamed, regular, cacheTitle).Event(model.ReadyForReview, regular, "").
		Ask(regular, reviewer).
		After(6).Review(reviewer, model.ChangesRequested, "Good idea, but a damaged cache must not stop the program.").
		Thread(cacheHunk, "What if `load` reads half a file?", true).After(1).Comment(newcomer, regretted)
	early := s.Snapshot()
	s.After(16).Delete(regretted).Reply(regular, "It is now written to a temporary file and renamed.").
		Edit(firstPlan, "Saves the index on exit and loads it on start.\n\n- [x] written atomically\n"+
			"- [x] rebuilt when damaged").
		Edit(firstTry, "Start-up drops from 4 s to 0.3 s here.").ForcePush(regular, cacheTitle).Ask(regular, reviewer).
		After(23).Review(reviewer, model.Approved, "Thanks, that covers it.").After(3).Merge(lead).
		After(94).MentionedIn(lead, 2, `Revert "`+cacheTitle+`"`)
	return []*model.Snapshot{early, s.Snapshot()}
}

var chores = []string{
	"Fix a crash on empty files", "Document the query syntax", "Highlight matches in colour",
	"Skip hidden folders by default",
	"Speed up sorting of results", "Handle Windows line endings", "Show progress while indexing",
	"Follow symbolic links on request",
	"Report unreadable files once", "Add shell completions", "Limit memory for very long lines",
	"Search file names too",
	"Respect .gitignore", "Print results as JSON", "Fix an off-by-one in line numbers", "Test with accented letters",
	"Shorten the help text", "Drop support for the old index format",
}

// routine gives the reports and plots some months of ordinary work.
func routine() []*model.Snapshot {
	var snapshots []*model.Snapshot
	for i, title := range chores {
		author, judge := []model.Account{regular, newcomer, lead}[i%3], []model.Account{reviewer, lead, reviewer}[i%3]
		s := Open(8+i, author, model.Time("2026-01-22T11:00:00Z").Add(time.Duration(i*197)*time.Hour), title, "").
			Touch("src/lantern.go", 5+i*i, 2*i).Event(model.Labeled, lead, []string{"bug", "feature"}[i%2]).
			Event(model.Milestoned, lead, []string{"1.0", "1.1"}[i/10]).Ask(author, judge).After(float64(2 + i*7%40))
		if i%4 == 1 {
			s.Review(judge, model.ChangesRequested, "This needs a test.").After(26).Commit(author, "Add a test").
				Ask(author, judge).After(9)
		}
		snapshots = append(snapshots, s.Review(judge, model.Approved, "").After(float64(1+i%5)).Merge(lead).Snapshot())
	}
	return snapshots
}
