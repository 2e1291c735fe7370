package model

// List is one of the lists that a pull request is made of. Lists combine with | into a set.
// Archives store their values, so a new one must go at the end.
type List uint8

// The lists.
const (
	ListComments List = 1 << iota
	ListReviews
	ListReviewComments
	ListCommits
	ListEvents
	ListPushes // the events that are force-pushes, which some sources leave out of their events
)

// Shows reports whether the record's sources have given all of some lists, so that it means something if an item is not
// in them. A read that fell short of what its source can give says so in a gap instead.
func (r *Record) Shows(lists List) bool {
	for _, read := range r.Reads {
		if read.Source&Fragments == 0 && read.Source.Rank() >= PageRank {
			return true
		}
		lists &^= read.Lists
	}
	return lists == 0
}

// ListTexts are the lists of what people wrote.
const ListTexts = ListComments | ListReviews | ListReviewComments

// MissingLists names the lists that no source has given.
func (r *Record) MissingLists() (names []string) {
	for i, name := range []string{"comments", "reviews", "review comments", "commits", "events", "force-pushes"} {
		if !r.Shows(1 << i) {
			names = append(names, name)
		}
	}
	return names
}
