// Package checks reads the check runs and commit statuses of heads, through GraphQL or through REST.
//
// It asks for them apart from the timelines, because a query that holds both often times out.
//
// To find the heads that came and went between two syncs, a sync asks once about every commit that a pull request is
// known to have had, if that has any checks or was updated in the last 90 days. It looks once more at a head that a
// push has replaced. A first sync takes the oldest first, since GitHub deletes those next.
//
// GraphQL shows only the last status of each name, so if one was posted again after the merge, the earlier ones are
// read through REST. REST does not say which heads have checks. So it asks for those of the last 90 days, and goes
// further back until 25 pull requests in a row have none.
package checks
