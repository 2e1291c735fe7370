// Package verify compares an archive with GitHub, and writes nothing.
//
// It lists each repository and holds the archive to that list (totals.go). It then picks a sample (sample.go), reads
// each pull request of it alone through both APIs, and compares what they show with the archive
// (compare.go, fields.go). Last come the checks, attachments and code of the sample (checks.go, uploads.go, code.go),
// and the pushes and rules of the default branch (branches.go).
//
// The longest timelines make up a fifth of the sample. Next come those that GitHub counts as longer than the archived
// ones, and the rest are drawn at random. A pull request that is named, or that has had rows removed from the file,
// is always compared. Of each, the checks of the last five heads are compared too.
//
// A third of the default budget goes to listings. In a repository too large for that, the latest pull requests are
// compared by number and the rest by their count. In an archive of many repositories, as many are listed as fit.
package verify
