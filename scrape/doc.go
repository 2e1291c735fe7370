// Package scrape runs a sync. Each source is a package beneath this one, and turns bytes into snapshots.
//
// A run remembers its targets (targets.go) and turns them into one task for each repository (tasks.go). Small
// repositories are read side by side, to share queries (group.go). A task asks GitHub which repository its name stands
// for (start.go), looks for changes with a listing and some cheap probes (listing.go, probes.go), reads the pull
// requests that those have queued (read.go), and then takes the further steps that its targets ask for (steps.go).
// The queue is in the archive, so a run can stop at any point and the next one carries on.
//
// Much can change on a pull request without moving its updated_at, so a sync starts with cheap requests, called
// probes:
//   - A listing with counts, at one point for 100 pull requests, finds new, updated and deleted pull requests, cross-
//     references, deleted comments and renamed milestones. No feed shows cross-references or deletions.
//   - The feeds of issue events and review comments, which are free while unchanged, find commit references and
//     edited review comments. In a sync of ten repositories or more, those with up to 50 pull requests have the
//     length of each timeline read in place of the feed of events.
//   - The time of the last push, the rules of the branches and the labels show what has changed of those.
//   - Threads and checks are read for what is open or was closed in the last 14 days.
//   - The latest change is read a second time, and so is a pull request whose events do not explain its state. That
//     finds two changes in one second, and events that GitHub shows late.
//   - When a read shows that an account was renamed or deleted, its other pull requests are read again.
//
// A sync takes the newest 2,000 pull requests that are due and reads them in rising order, which lets SQLite append
// to its indexes. Repositories of one owner go through it in groups of up to 100, with up to 1,000 pull requests. A
// group shares its listings, its batches and its reads of checks, and their units are divided evenly. Those shared
// steps only save requests: whatever they leave undone stays queued, and each repository then does it alone and meets
// its own errors there.
package scrape
