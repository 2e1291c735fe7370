// Package store opens, saves to, checks, backs up and merges archives. All SQL is in or beneath it.
//
// Writer.Save shows the way that all data takes. In one transaction it loads what is stored (package rows), merges the
// new snapshot into it (merge), works out what follows (derive), and writes the rows that changed. Package dataset
// lists the kinds of data, and package read answers questions.
//
// The same transaction takes the pull request off the queue, and a probe adds to the queue in the transaction that
// moves its own position. So a crash loses nothing, and whatever is still queued shows in the view gaps.
//
// Metrics and spans are derived in Go, because in SQL they would be slow and easy to get wrong. Reverts, and what
// follows from the branches, depend on all pull requests at once, and the search index is cheaper to fill in bulk. So
// a writer updates those now and then, and when it closes.
//
// The file is in WAL mode while a writer has it, so that readers can work meanwhile. The writer ends by copying the
// log into the file, and fails if it cannot. It leaves the file in DELETE mode, which also opens in a read-only
// folder. A lock file keeps a second writer out.
package store
