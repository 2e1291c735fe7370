// Package merge joins two records of one pull request. It holds every rule on whose word counts,
// what has vanished and what is a revision, and it knows nothing of SQL.
//
// The rules look at the rank of each source and at when it saw what, not at which record came first.
// So files can be imported in any order, and give the same archive.
//
// A source speaks of a field when it says what the field holds, even if that is nothing. Otherwise it is silent on
// it, as a page is on the changed files. The archive records which rank of source last spoke of each field, and when.
// It also keeps each wording of a text with the period in which it was seen, and the time of each read that could
// prove a deletion. Merging looks only at these, which is why the order of imports does not matter.
//
// These rules add to those in docs/sources.md:
//   - A repository is known by its id, a comment or an event by its number, a commit by its hash, and a cross-
//     reference by where it comes from. Some rows of pages and of public events have no id, and a later read through
//     an API replaces them with its own.
//   - A change of line endings, or of a final newline, is no revision.
//   - A page's text is turned back from HTML, so it can differ from the API's without any edit. It becomes a revision
//     if the API says that the text was edited after the page was saved. If one of those times is not known, it does
//     so if it has a word that the API's text lacks. GitHub's own edit history takes precedence where it covers that
//     time.
//   - If an old backup has no merged_at, the time of its merged event stands in until a source gives the real one.
//   - Some facts cannot become untrue, so a later NULL or zero does not erase them: the checks of a head, the name of
//     a fork, the hashes of a merge or a force-push, the files and the size. A review keeps the commit that it was
//     first seen with, although GitHub can move an approval to a later head.
//   - A list that is shorter than its count makes a read incomplete, so that it proves no deletion. In recordings of
//     REST's replies, about one in fifty counted more review comments than it listed.
//   - If the last sync no longer showed a comment that an older file has, importing that file marks the comment as
//     deleted at once. In the other order, the sync first reads the pull request again to be sure, so gone_at can
//     differ.
package merge
