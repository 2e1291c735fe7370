package scrape

import (
	"context"
	"fmt"
	"slices"

	"github.com/prarchive/prarchive/scrape/branches"
	"github.com/prarchive/prarchive/scrape/crawl"
	"github.com/prarchive/prarchive/scrape/graphql"
	"github.com/prarchive/prarchive/scrape/issues"
	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/syncstate"
)

// collector is a way of reading GitHub, with what a sync can count on it for. Only this file tells them apart.
type collector struct {
	via model.Source
	// open makes the parts that need an archive. A plan does without them.
	open func(*Run) (reader, sharer)

	// api means that its listings have counts to compare, and that feeds and checks can be read with its token.
	api bool
	// changed decides whether a listed pull request is due, if another source listed it last.
	changed func(model.Entry, syncstate.Known) bool
	// watches means that its listings can also show whether threads and checks have changed.
	watches bool
	// scoped means that a token's scopes hide parts of a timeline from it, which a wider token can read.
	scoped bool
	// hidesPulls means that it sometimes says "not found" for a pull request that exists, so REST has to
	// confirm a deletion.
	hidesPulls bool
	// quick means that it reads a whole chunk within minutes.
	quick bool

	// readHeads reads checks, and sizes measures many repositories at once. Each is nil if it cannot.
	readHeads func(*checkSync, []model.Head) error
	sizes     func(context.Context, *transport.Client, []string) (map[string]source.Size, error)

	// overviews reads the rules of many branches at once. Without it, REST reads them one by one.
	overviews func(context.Context, *transport.Client, []branches.Question) (map[int64]*branches.Overview, error)
	issues    func(context.Context, *transport.Client, []model.Ref) ([]model.Issue, error)
	// These are for an estimate before anything has been read. docs/performance.md says where they come from.
	perPull      price
	unitsPerRepo float64
	spendsPoints bool // its units count against GraphQL's limit, and not against REST's
}

type reader interface {
	List(context.Context, source.Request) (*source.Page, error)
	Read(context.Context, model.Repo, []model.Want, source.Receiver) error
}

// sharer reads several repositories in one request.
type sharer interface {
	ListMany(context.Context, []source.Request) (map[string]*source.Page, error)
	ReadMany(context.Context, []source.Batch) error
	Lengths(context.Context, []model.Ref) (map[model.Ref]int, error)
}

var collectors = []collector{
	{
		via: model.GraphQL,
		open: func(s *Run) (reader, sharer) {
			c := graphql.New(s.Client, s.State, s.REST.ReadOne)
			c.Note = s.Observer.Note
			return c, c
		},
		api: true, watches: true, scoped: true, hidesPulls: true, quick: true,
		// It shows more than whatever read a pull request before, and costs little.
		changed:   func(model.Entry, syncstate.Known) bool { return true },
		readHeads: (*checkSync).readInBatches, sizes: graphql.Sizes, overviews: branches.ReadGraphQL,
		issues:  issues.ReadGraphQL,
		perPull: price{0.09, 0.3}, unitsPerRepo: 1, spendsPoints: true,
	},
	{
		via:  model.REST,
		open: func(s *Run) (reader, sharer) { return s.REST, nil },
		api:  true,
		changed: func(entry model.Entry, known syncstate.Known) bool {
			return !readByAPI(known) || entry.UpdatedAt != known.UpdatedAt
		},
		readHeads: (*checkSync).readOneByOne, issues: issues.ReadREST,
		perPull: price{5.4, 1.5}, unitsPerRepo: 4,
	},
	{
		via:     model.Page,
		open:    func(s *Run) (reader, sharer) { return crawl.New(s.Client, s.REST, s.Observer.Note), nil },
		changed: pageChanged,
		perPull: price{0.01, 1.5}, unitsPerRepo: 1,
	},
}

func collectorFor(via model.Source) (collector, error) {
	i := slices.IndexFunc(collectors, func(c collector) bool { return c.via == via })
	if i < 0 {
		return collector{}, fmt.Errorf("a sync cannot read through %q. Choose GraphQL, REST or pages", via)
	}
	return collectors[i], nil
}

// viaName spells a source as --via does.
func viaName(via model.Source) string {
	if via == model.Page {
		return "html"
	}
	return via.String()
}
