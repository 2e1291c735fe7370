package graphql

import (
	"slices"
	"strings"

	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store/pattern"
)

// guarded says which types need which scope. GitHub decides from the query's text, and refuses all of it.
var guarded = []struct {
	scope string
	types pattern.Lazy
}{
	{"read:project", pattern.Of(`ProjectV2|^ConvertedFromDraftEvent$`)},
	{"read:org", pattern.Of(`^Team$`)},
	{"read:enterprise", pattern.Of(`^Enterprise`)},
}

// denials is what this run has learnt that the token may not ask for. It starts empty, so a wider token reads more.
type denials struct {
	scopes []string
	fields map[string]bool // refused for a scope that guarded does not list
	nodeID bool            // even "... on Node { id }" is refused
}

// scopeOf gives the scope that the token lacks for a type, or "".
func (d *denials) scopeOf(typeName string) string {
	for _, g := range guarded {
		if slices.Contains(d.scopes, g.scope) && g.types().MatchString(typeName) {
			return g.scope
		}
	}
	return ""
}

var refusedField = pattern.Of(`The '(\w+)' field requires one of the following scopes: \[([^\]]*)\]`)

// learn reports whether the errors taught anything new, so that the query is worth sending again.
func (d *denials) learn(errs []transport.QueryError) bool {
	var refused []string
	before := len(d.scopes)
	for _, e := range errs {
		match := refusedField().FindStringSubmatch(e.Message)
		if e.Type != "INSUFFICIENT_SCOPES" || match == nil {
			continue
		}
		refused = append(refused, match[1])
		for _, g := range guarded {
			if strings.Contains(match[2], "'"+g.scope+"'") && !slices.Contains(d.scopes, g.scope) {
				d.scopes = append(d.scopes, g.scope)
			}
		}
	}
	return len(d.scopes) > before || d.denyFields(refused)
}

func (d *denials) denyFields(names []string) (learnt bool) {
	for _, name := range names {
		switch {
		case name == "id":
			learnt, d.nodeID = learnt || !d.nodeID, true
		case !d.fields[name]:
			learnt, d.fields[name] = true, true
		}
	}
	return learnt
}
