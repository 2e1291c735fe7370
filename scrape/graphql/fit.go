package graphql

import (
	"crypto/sha256"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
)

//go:embed fragments.graphql
var fragmentsText string

var (
	fragmentsVersion = fmt.Sprintf("%.8x", sha256.Sum256([]byte(fragmentsText)))
	writtenFragments = mustParse(fragmentsText)
)

func mustParse(text string) ast.FragmentDefinitionList {
	document, err := parser.ParseQuery(&ast.Source{Input: text})
	if err != nil {
		panic(err)
	}
	return document.Fragments
}

// fragmentSet holds the fragments of fragments.graphql, without all that one server's schema lacks or one token may not
// read.
type fragmentSet struct {
	schema    *schema
	denied    *denials
	fragments map[string]string // whole definitions, by name
	used      map[string]bool   // the types that were looked at
	optional  map[string]bool   // the types and fields that are asked for, but that a read can do without
	// The fragment being cut describes an operand or the checks, so each of its fields is optional.
	inOperand bool
}

func fitFragments(s *schema, denied *denials) *fragmentSet {
	f := &fragmentSet{
		schema: s, denied: denied, fragments: map[string]string{}, used: map[string]bool{}, optional: map[string]bool{},
	}
	for _, fragment := range writtenFragments {
		f.inOperand = strings.HasPrefix(fragment.Name, "Of") || strings.HasPrefix(fragment.Name, "Checks")
		if f.lookUp(fragment.TypeCondition) != nil && denied.scopeOf(fragment.TypeCondition) == "" {
			f.define(fragment.Name, fragment.TypeCondition, f.cut(fragment.SelectionSet, fragment.TypeCondition))
		}
	}
	f.define("Item", timelineUnion, f.timelineSelection())
	return f
}

func (f *fragmentSet) define(name, on, selection string) {
	f.fragments[name] = fmt.Sprintf("fragment %s on %s %s", name, on, selection)
}

func (f *fragmentSet) lookUp(name string) *typeInfo {
	f.used[name] = true
	return f.schema.Types[name]
}

func (f *fragmentSet) has(typeName, field string) bool {
	_, ok := f.lookUp(typeName).field(field)
	return ok
}

// mayAsk reports whether an optional Type or Type.field is to be in the query.
func (f *fragmentSet) mayAsk(name string) bool {
	if f.denied.refused[name] || !strings.Contains(name, ".") && f.denied.scopeOf(name) != "" {
		return false
	}
	f.optional[name] = true
	return true
}

// concrete lists the object types that a type stands for.
func (f *fragmentSet) concrete(name string) []string {
	t := f.lookUp(name)
	switch {
	case t == nil:
		return nil
	case len(t.Members) > 0:
		return t.Members
	}
	return []string{name}
}

// applies reports whether a fragment on one type is valid, and allowed, within another.
func (f *fragmentSet) applies(on, within string) bool {
	members := f.concrete(on)
	return f.denied.scopeOf(on) == "" &&
		slices.ContainsFunc(f.concrete(within), func(name string) bool { return slices.Contains(members, name) })
}

// cut writes a selection on some type, and leaves out what cannot be asked for.
func (f *fragmentSet) cut(selections ast.SelectionSet, on string) string {
	var kept []string
	for _, selection := range selections {
		switch s := selection.(type) {
		case *ast.Field:
			kept = append(kept, f.cutField(s, on))
		case *ast.InlineFragment:
			if f.applies(s.TypeCondition, on) {
				kept = append(kept, "... on "+s.TypeCondition+" "+f.cut(s.SelectionSet, s.TypeCondition))
			}
		case *ast.FragmentSpread:
			if f.applies(writtenFragments.ForName(s.Name).TypeCondition, on) {
				kept = append(kept, "..."+s.Name)
			}
		}
	}
	return braces(kept)
}

func (f *fragmentSet) cutField(field *ast.Field, on string) string {
	info, ok := f.lookUp(on).field(field.Name)
	if !ok && field.Name != "__typename" || f.inOperand && !f.mayAsk(on+"."+field.Name) {
		return ""
	}
	text := field.Name
	if field.Alias != field.Name {
		text = field.Alias + ": " + text
	}
	if len(field.Arguments) > 0 {
		var arguments []string
		for _, argument := range field.Arguments {
			arguments = append(arguments, argument.Name+": "+argument.Value.String())
		}
		text += "(" + strings.Join(arguments, ", ") + ")"
	}
	if len(field.SelectionSet) > 0 {
		text += " " + f.cut(field.SelectionSet, info.typeName())
	}
	return text
}

// braces writes a selection set, which GraphQL does not allow to be empty.
func braces(selections []string) string {
	selections = slices.DeleteFunc(selections, func(s string) bool { return s == "" })
	if len(selections) == 0 {
		return "{ __typename }"
	}
	return "{ " + strings.Join(selections, " ") + " }"
}

// document makes a whole query. It defines just the fragments in use, as GraphQL demands.
func (f *fragmentSet) document(selection string) string {
	texts := []string{"query { rateLimit { cost }\n" + selection + "}"}
	defined := map[string]bool{}
	for i := 0; i < len(texts); i++ {
		for _, spread := range strings.Split(texts[i], "...")[1:] {
			if name := spread[:max(strings.IndexAny(spread, " \n}"), 0)]; !defined[name] && f.fragments[name] != "" {
				defined[name] = true
				texts = append(texts, f.fragments[name])
			}
		}
	}
	return strings.Join(texts, "\n")
}

// checks gives the fragment for the head's check state, and the connections that it costs.
func (f *fragmentSet) checks() (spread string, fetches int) {
	if f.has("PullRequest", "statusCheckRollup") {
		return "...Checks", 0
	}
	return "...ChecksOfLastCommit", 1
}
