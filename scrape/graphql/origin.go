package graphql

import (
	"fmt"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store/model"
)

// origin is the repository that a job belongs to. One query can read from several.
type origin struct {
	place    int // among those of one read
	repo     model.Repo
	receiver source.Receiver
}

// repoAlias names a repository in a query. The first needs no alias.
func repoAlias(place int) string {
	if place == 0 {
		return "repository"
	}
	return fmt.Sprint("r", place)
}

// inRepoAt is inRepo for a query that may hold other repositories too.
func inRepoAt(place int, name, selection string) string {
	if place == 0 {
		return inRepo(name, selection)
	}
	return repoAlias(place) + ": " + inRepo(name, selection)
}

// errorsAt gives the errors about one repository of a query, and those about the whole query.
func errorsAt(place int, errs []transport.QueryError) []transport.QueryError {
	return slices.DeleteFunc(slices.Clone(errs), func(e transport.QueryError) bool {
		return len(e.Path) > 0 && string(e.Path[0]) != repoAlias(place)
	})
}

// question is a query in the making, which gathers what is asked by repository.
type question struct {
	origins []*origin
	asked   map[*origin]string
	nodes   string // what is looked up by id, outside any repository
}

// about makes the query check a repository's id, even if nothing else is asked of it.
func (q *question) about(from *origin) *question {
	if q.asked == nil {
		q.asked = map[*origin]string{}
	}
	if _, ok := q.asked[from]; !ok {
		q.origins, q.asked[from] = append(q.origins, from), ""
	}
	return q
}

func (q *question) ofPull(from *origin, number int, selection string) *question {
	q.about(from).asked[from] += fmt.Sprintf("%s: pullRequest(number: %d) { %s }\n", pullAlias(number), number,
		selection)
	return q
}

func (q *question) String() string {
	var s strings.Builder
	for _, from := range q.origins {
		s.WriteString(inRepoAt(from.place, from.repo.Name, q.asked[from]))
	}
	return s.String() + q.nodes
}

// pullOf is a pull request of one of a read's repositories.
type pullOf struct {
	from   *origin
	number int
}

func (j *job) key() pullOf { return pullOf{j.from, j.want.Number} }
