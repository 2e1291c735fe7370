// Package graphql reads pull requests through GitHub's GraphQL API, many in one query.
//
// Each pull request is a job (job.go), which asks for one part in each query until all its lists are read. Read packs
// parts into queries (batch.go), adds each answer to its jobs (answer.go), and turns a finished job into a snapshot
// (snapshot.go). GitHub silently drops events from large queries; guard.go and reread.go detect that. The text of a
// query comes from fragments.graphql, fitted to the server's schema and to what it refuses (fit.go, refusals.go).
//
// When one query reads several timelines, GitHub can drop issue events, such as labels and closings, with no error.
// The reports fit a hidden cap on how many issue events one query can touch. guard.go finds out how many are safe:
//   - It proves a batch by counting it again in two parts. If the counts agree, that many events fit in one query.
//     The longest timelines go first, so that one proof covers most later batches.
//   - It accepts a later batch without proof if that has under 80% of the proven number, which is kept for one run. A
//     query that is nearly full stays under that number, since a proof takes two more queries.
//   - If a proof fails, it sends each half by itself, and fills later batches only to 60% of the size that lost
//     events.
//
// The cap is only inferred, so reread.go has two checks that do not rely on it. Each timeline is replayed, and must
// lead to the pull request's state and labels. And in about one batch in twelve, a random pull request is read again
// alone. If either check finds a loss, the suspects are read alone and batches shrink. A batch can never declare that
// something was deleted. The probe in lengths.go meets the same cap, and accepts an answer only if that shows under
// 80% of the issue events that another has shown.
//
// A query costs one point for up to 149 connections, so each is filled with first pages of new pull requests and
// further pages of earlier ones. It holds at most 30 timelines, and less after a timeout. Its price assumes that
// asking only for the count of a list is free, which GitHub does not document. If GitHub charges more, later queries
// ask for smaller pages and are priced before they are sent, so that --reserve still holds.
//
// The fields to ask of each timeline type come from the server's own schema, which the archive keeps for a week. That
// way an older Enterprise server works, and so does an event type that does not exist yet. If the server still
// refuses a query, refusals.go finds the culprit by asking again with parts left out, and the events that have that
// field get a gap.
package graphql
