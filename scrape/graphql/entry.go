package graphql

import (
	"strconv"

	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/store/model"
)

// entryNode is a pull request as a listing shows it.
type entryNode struct {
	Number         int        `json:"number"`
	Title          string     `json:"title"`
	State          string     `json:"state"`
	CreatedAt      model.Time `json:"createdAt"`
	UpdatedAt      model.Time `json:"updatedAt"`
	LastEditedAt   model.Time `json:"lastEditedAt"`
	HeadRefOID     string     `json:"headRefOid"`
	TotalComments  int        `json:"totalCommentsCount"`
	Author         object     `json:"author"`
	Milestone      object     `json:"milestone"`
	HeadRepository repoName   `json:"headRepository"`
	Comments       count      `json:"comments"`
	Reactions      count      `json:"reactions"`
	Threads        count      `json:"reviewThreads"`
	References     count      `json:"references"`
}

// entry leaves the timeline's length out of the fingerprint, because a listing loses issue events like any other batch.
// Archives store fingerprints, so a change to the parts makes the next sync read everything again.
func (n *entryNode) entry() model.Entry {
	parts := []string{
		string(n.UpdatedAt), string(n.LastEditedAt), n.Title, n.State, n.HeadRefOID, n.Author.Login, n.Milestone.Title,
		n.HeadRepository.NameWithOwner,
	}
	for _, count := range []int{
		n.TotalComments, n.Comments.TotalCount, n.Reactions.TotalCount, n.Threads.TotalCount,
		n.References.FilteredCount,
	} {
		parts = append(parts, strconv.Itoa(count))
	}
	return model.Entry{
		Number: n.Number, CreatedAt: n.CreatedAt, UpdatedAt: n.UpdatedAt,
		Fingerprint: source.Fingerprint(model.GraphQL, parts...), Items: n.References.TotalCount + 1,
		Threads: n.Threads.TotalCount,
	}
}
