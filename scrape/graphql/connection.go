package graphql

import (
	"cmp"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// connection is a list, of which more pages may follow. Its nodes can be null.
type connection[T any] struct {
	TotalCount int  `json:"totalCount"`
	Nodes      []*T `json:"nodes"`
	PageInfo   struct {
		HasNextPage bool   `json:"hasNextPage"`
		EndCursor   string `json:"endCursor"`
	} `json:"pageInfo"`

	null   bool            // GitHub gave null for the list, or for a page of it
	begun  bool            // a page has been read, not just the count
	keys   map[string]bool // those of the nodes so far, from the second page on
	stalls int             // how many pages in a row have brought nothing new
}

// UnmarshalJSONFrom tells a list that is null from one that is empty.
func (c *connection[T]) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	type plain connection[T]
	null := d.PeekKind() == 'n'
	err := json.UnmarshalDecode(d, (*plain)(c))
	c.null = null
	return err
}

// pager is a connection of any node type.
type pager interface {
	// next says whether a page is still to be read, where it starts, and how many nodes are thought to be left.
	next() (pending bool, cursor string, left int)
	extend(page pager)
	// shortfall says how a list that has been read to its end falls short of its own count, or gives "".
	shortfall() string
}

// maxStalls ends a list whose cursor does not move, or goes round in a circle.
const maxStalls = 2

func (c *connection[T]) next() (bool, string, int) {
	pending := c.PageInfo.HasNextPage && c.stalls < maxStalls || !c.begun && c.TotalCount > 0
	return pending, c.PageInfo.EndCursor, max(c.TotalCount-len(c.Nodes), 1)
}

// extend adds a page, without the nodes that an earlier page had.
func (c *connection[T]) extend(page pager) {
	p := page.(*connection[T])
	if p == c || !c.begun {
		*c = *p
		c.begun = true
		return
	}
	if c.keys == nil {
		c.keys = map[string]bool{}
		for node := range c.all {
			c.keys[keyOf(node)] = true
		}
	}
	c.TotalCount = max(c.TotalCount, p.TotalCount)
	c.PageInfo = p.PageInfo
	c.null = c.null || p.null
	c.stalls++
	for _, node := range p.Nodes {
		key := keyOf(node)
		switch {
		case key == "":
			c.Nodes = append(c.Nodes, node)
		case !c.keys[key]:
			c.Nodes, c.keys[key], c.stalls = append(c.Nodes, node), true, 0
		}
	}
}

// keyOf tells a node from the others of its list, or gives "" if it cannot.
func keyOf[T any](node *T) string {
	if keyed, ok := any(node).(interface{ key() string }); ok && node != nil {
		return keyed.key()
	}
	return ""
}

func (t *text) key() string          { return t.ID }
func (t *thread) key() string        { return t.ID }
func (f *file) key() string          { return f.Path }
func (r *reviewRequest) key() string { return keyOf(r.Reviewer) }
func (e *edit) key() string          { return fmt.Sprint(e.EditedAt, *cmp.Or(e.Diff, new(""))) }

func (n *itemNode) key() string {
	switch {
	case n.Pushed != nil:
		return n.Pushed.OID
	case n.Source != nil:
		return n.ID + n.Source.key()
	}
	return n.ID
}

func (o *object) key() string {
	if o.Number != 0 {
		return o.ref().String()
	}
	return o.ID
}

func (c *connection[T]) shortfall() string {
	given := 0
	for range c.all {
		given++
	}
	return c.shortOf(given)
}

func (c *connection[T]) shortOf(given int) string {
	switch {
	case c.null:
		return "gives no list"
	case given < c.TotalCount:
		return fmt.Sprintf("lists %d of %d", given, c.TotalCount)
	case c.PageInfo.HasNextPage && c.stalls >= maxStalls:
		return "promises further pages, but repeats the same"
	}
	return ""
}

// all gives the nodes that are not null.
func (c *connection[T]) all(yield func(*T) bool) {
	for _, node := range c.Nodes {
		if node != nil && !yield(node) {
			return
		}
	}
}
