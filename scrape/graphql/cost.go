package graphql

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"

	"github.com/prarchive/prarchive/scrape/transport"
)

// Every query is packed to cost one point. That rests on something GitHub does not document: that a connection which
// asks only for its count is free. Each answer says what it cost, so a sync finds out if that is wrong.

// Costs sums up what the queries so far were predicted to cost, and what GitHub has charged for them.
type Costs struct {
	Predicted int `json:"predicted"`
	Charged   int `json:"charged"`
}

// Costs gives the sums so far.
func (c *Collector) Costs() Costs { return c.costs }

// send sends a query once. After any query has cost more than predicted, it tells the client the price of each
// beforehand, so that neither the rate limit nor a reserve is overdrawn.
func send[T any](
	ctx context.Context, c *Collector, selection string, persistence transport.Persistence,
) (*transport.Answer[T], error) {
	document := c.fragments.document(selection)
	if c.costs.Charged > c.costs.Predicted {
		c.client.ExpectCost(max(priceWithCounts(document), c.lastCost))
	}
	answer, err := transport.Ask[T](ctx, c.client, document, persistence)
	if err != nil || answer.Data == nil {
		return answer, err
	}
	if answer.Cost > 1 && c.costs.Charged == c.costs.Predicted && c.Note != nil {
		c.Note(fmt.Sprintf("GitHub charged %d points for a query that was predicted to cost 1. "+
			"Pages are made smaller, and each query now waits until the budget can pay for it", answer.Cost))
	}
	c.costs.Predicted, c.costs.Charged, c.lastCost = c.costs.Predicted+1, c.costs.Charged+answer.Cost, answer.Cost
	return answer, nil
}

// priceWithCounts prices a query by GitHub's published rule,
// as if a connection that asks only for its count were charged too.
func priceWithCounts(query string) int {
	document, err := parser.ParseQuery(&ast.Source{Input: query})
	if err != nil {
		return 1 // GitHub will refuse it for nothing.
	}
	return max((fetchesIn(document, document.Operations[0].SelectionSet)+50)/100, 1)
}

func fetchesIn(document *ast.QueryDocument, selections ast.SelectionSet) (fetches int) {
	for _, selection := range selections {
		switch s := selection.(type) {
		case *ast.InlineFragment:
			fetches += fetchesIn(document, s.SelectionSet)
		case *ast.FragmentSpread:
			fetches += fetchesIn(document, cmp.Or(document.Fragments.ForName(s.Name), &ast.FragmentDefinition{}).
				SelectionSet)
		case *ast.Field:
			size, paged := 1, cmp.Or(s.Arguments.ForName("first"), s.Arguments.ForName("last"))
			if paged != nil {
				size, _ = strconv.Atoi(paged.Value.Raw) // We wrote the number ourselves.
			}
			fetches += size * fetchesIn(document, s.SelectionSet)
			if paged != nil || slices.ContainsFunc(s.SelectionSet, isCount) {
				fetches++
			}
		}
	}
	return fetches
}

func isCount(selection ast.Selection) bool {
	field, ok := selection.(*ast.Field)
	return ok && field.Name == "totalCount"
}
