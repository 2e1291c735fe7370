package graphql

import (
	"regexp"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/scrape/transport"
)

// scopedTypes says which types need which scope. GitHub decides from the query's text, and refuses the whole query.
var scopedTypes = []struct {
	scope string
	types *regexp.Regexp
}{
	{"read:project", regexp.MustCompile(`ProjectV2|^ConvertedFromDraftEvent$`)},
	{"read:org", regexp.MustCompile(`^Team$`)},
	{"read:enterprise", regexp.MustCompile(`^Enterprise`)},
}

// denials is what this run has learnt that the token may not ask for. Each run starts with none, so a token that has
// gained a scope reads more.
type denials struct {
	scopes []string
	fields map[string]bool // refused for a scope that scopedTypes does not list
	nodeID bool            // even "... on Node { id }" is refused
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

var refusedField = regexp.MustCompile(`The '(\w+)' field requires one of the following scopes: \[([^\]]*)\]`)

// learn reports whether the errors taught anything new, so that the query is worth sending again.
func (d *denials) learn(errs []transport.QueryError) bool {
	var refused []string
	before := len(d.scopes)
	for _, e := range errs {
		match := refusedField.FindStringSubmatch(e.Message)
		if e.Type != "INSUFFICIENT_SCOPES" || match == nil {
			continue
		}
		refused = append(refused, match[1])
		for _, g := range scopedTypes {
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
