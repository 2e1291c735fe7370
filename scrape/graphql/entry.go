package graphql

import (
	"strconv"

	"github.com/prarchive/prarchive/scrape/jsonread"
	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/store/model"
)

// entryNode is a pull request as a listing shows it.
type entryNode struct {
	Number         int
	Title          string
	State          string
	CreatedAt      model.Time
	UpdatedAt      model.Time
	LastEditedAt   model.Time
	HeadRefOID     string
	TotalComments  int
	Author         string
	Milestone      string
	HeadRepository repoName
	Comments       count
	Reactions      count
	Threads        count
	References     count
}

func (n *entryNode) Member(name string, r *jsonread.Reader) {
	switch name {
	case "number":
		n.Number = r.Int()
	case "title":
		n.Title = r.Text()
	case "state":
		n.State = r.Text()
	case "createdAt":
		n.CreatedAt = readTime(r)
	case "updatedAt":
		n.UpdatedAt = readTime(r)
	case "lastEditedAt":
		n.LastEditedAt = readTime(r)
	case "headRefOid":
		n.HeadRefOID = r.Text()
	case "totalCommentsCount":
		n.TotalComments = r.Int()
	case "author":
		n.Author = r.TextAt("login")
	case "milestone":
		n.Milestone = r.TextAt("title")
	case "headRepository":
		r.Object(&n.HeadRepository)
	case "comments":
		r.Object(&n.Comments)
	case "reactions":
		r.Object(&n.Reactions)
	case "reviewThreads":
		r.Object(&n.Threads)
	case "references":
		r.Object(&n.References)
	}
}

// entry leaves the timeline's length out of the fingerprint, because a listing loses issue events like any other batch.
func (n *entryNode) entry() model.Entry {
	parts := []string{string(n.UpdatedAt), string(n.LastEditedAt), n.Title, n.State, n.HeadRefOID, n.Author, n.Milestone, n.HeadRepository.NameWithOwner}
	for _, count := range []int{n.TotalComments, n.Comments.TotalCount, n.Reactions.TotalCount, n.Threads.TotalCount, n.References.FilteredCount} {
		parts = append(parts, strconv.Itoa(count))
	}
	return model.Entry{
		Number: n.Number, CreatedAt: n.CreatedAt, UpdatedAt: n.UpdatedAt,
		Fingerprint: source.Fingerprint(model.GraphQL, parts...), Items: n.References.TotalCount + 1, Threads: n.Threads.TotalCount,
	}
}
