package graphql

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/scrape/transport"
)

// A server can refuse a whole query because of one type or field that its schema lists: the token lacks a scope for it,
// or the feature has been retired. The known scopes are in the table below. For anything else the error names
// a field at best, and not its type, so the culprit is found by asking again with parts of the query left out.

var scopedTypes = []struct {
	scope string
	types *regexp.Regexp
}{
	{"read:project", regexp.MustCompile(`ProjectV2|^ConvertedFromDraftEvent$`)},
	{"read:org", regexp.MustCompile(`^Team$`)},
	{"read:enterprise", regexp.MustCompile(`^Enterprise`)},
}

// itemID stands for "... on Node { id }" on a timeline item of any type.
const itemID = "Item.id"

// denials is what this run has learnt that it may not ask for. Each run starts with none, so a token that has
// gained a scope reads more.
type denials struct {
	scopes  []string
	refused map[string]bool // by Type or Type.field
}

// scopeOf gives the scope that the token lacks for a type, or "".
func (d *denials) scopeOf(typeName string) string {
	for _, g := range scopedTypes {
		if slices.Contains(d.scopes, g.scope) && g.types.MatchString(typeName) {
			return g.scope
		}
	}
	return ""
}

var neededScopes = regexp.MustCompile(`requires one of the following scopes: \[([^\]]*)\]`)

// learnScopes reports whether the errors name a known scope for the first time,
// so that the query is worth sending again.
func (d *denials) learnScopes(errs []transport.QueryError) bool {
	before := len(d.scopes)
	for _, e := range errs {
		for _, g := range scopedTypes {
			if e.Type == "INSUFFICIENT_SCOPES" && strings.Contains(neededScopes.FindString(e.Message),
				"'"+g.scope+"'") && !slices.Contains(d.scopes, g.scope) {
				d.scopes = append(d.scopes, g.scope)
			}
		}
	}
	return len(d.scopes) > before
}

// sendInScope sends a query, and sends it again without what needs a scope that the token turns out to lack.
func sendInScope[T any](
	ctx context.Context, c *Collector, selection string, persistence transport.Persistence,
) (*transport.Answer[T], error) {
	for {
		answer, err := send[T](ctx, c, selection, persistence)
		if err != nil || !c.denied.learnScopes(answer.Errors) {
			return answer, err
		}
		c.fragments = fitFragments(c.fragments.schema, &c.denied)
	}
}

var nameInMessage = regexp.MustCompile(`\w+`)

// findRefused finds the fewest types and fields without which the server accepts a query,
// and leaves them out from now on. It tries those that the errors name first.
// It reports false if leaving things out does not help.
func (c *Collector) findRefused(ctx context.Context, selection string, errs []transport.QueryError) (bool, error) {
	var words []string
	for _, e := range errs {
		words = append(words, nameInMessage.FindAllString(e.Message, -1)...)
	}
	// Types go first, so that a type is kept if leaving out one of its fields is enough.
	all := slices.SortedFunc(maps.Keys(c.fragments.optional), func(a, b string) int {
		return cmp.Or(strings.Count(a, ".")-strings.Count(b, "."), strings.Compare(a, b))
	})
	named := slices.DeleteFunc(slices.Clone(all), func(name string) bool {
		return !slices.Contains(words, name[strings.Index(name, ".")+1:])
	})
	s := search{c, selection}
	for _, suspects := range [][]string{named, all} {
		if len(suspects) == 0 {
			continue
		}
		accepted, err := s.try(ctx, suspects, true)
		switch {
		case err != nil:
			return false, err
		case accepted:
			return true, s.narrow(ctx, suspects)
		}
	}
	return false, nil
}

type search struct {
	*Collector
	selection string
}

// try leaves some names out, or puts them back, and undoes that unless the server then accepts the query.
func (s search) try(ctx context.Context, names []string, leaveOut bool) (accepted bool, err error) {
	s.setRefused(names, leaveOut)
	answer, err := sendInScope[struct{}](ctx, s.Collector, s.selection, transport.Insist)
	accepted = err == nil && answer.Data != nil
	if !accepted {
		s.setRefused(names, !leaveOut)
	}
	return accepted, err
}

// narrow is given names that are left out of the query, at least one of which the server refuses. It puts
// back all that the server accepts.
func (s search) narrow(ctx context.Context, names []string) error {
	if len(names) == 1 {
		return nil
	}
	for _, half := range [][]string{names[:len(names)/2], names[len(names)/2:]} {
		accepted, err := s.try(ctx, half, false)
		if err == nil && !accepted {
			err = s.narrow(ctx, half)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *Collector) setRefused(names []string, refused bool) {
	for _, name := range names {
		c.denied.refused[name] = true
		if !refused {
			delete(c.denied.refused, name)
		}
	}
	c.fragments = fitFragments(c.fragments.schema, &c.denied)
}

// refusedOf says what the query could not ask about a timeline item, or gives "".
func (f *fragmentSet) refusedOf(n *itemNode) string {
	if len(f.denied.refused) == 0 {
		return ""
	}
	types := []string{n.Type}
	for _, field := range cmp.Or(f.lookUp(n.Type), &typeInfo{}).Fields {
		if operand := f.concrete(field.typeName()); len(operand) == 1 && !redundantField.MatchString(field.Name) {
			types = append(types, operand[0])
		}
	}
	// Of a field that can have several types, only the type that it has counts.
	for _, operand := range []*object{n.RequestedReviewer, n.Assignee, n.Source} {
		if operand != nil {
			types = append(types, operand.Type)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(f.denied.refused)) {
		if typeName, _, _ := strings.Cut(name, "."); slices.Contains(types, typeName) {
			return "the server refuses " + name
		}
	}
	return ""
}
