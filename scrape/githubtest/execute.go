package githubtest

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/validator/rules"
)

//go:embed schema.graphql
var schemaText string

var schema = gqlparser.MustLoadSchema(&ast.Source{Input: schemaText})

type arguments = map[string]any

// resolver is a field that depends on its arguments. It may give a failure.
type resolver func(arguments) any

type failure struct{ kind, message string }

// execution is one query.
type execution struct {
	*Server
	errors    []object
	timelines int  // how many the query reads
	nodes     bool // whether it reads their items, or only counts them
	events    int  // issue events so far
}

func (s *Server) graphql(query string) object {
	if strings.Contains(query, "__schema") {
		return object{"data": introspect()}
	}
	document, errs := gqlparser.LoadQueryWithRules(schema, query, rules.NewDefaultRules())
	if len(errs) > 0 {
		return object{"errors": []object{{"message": errs.Error()}}}
	}
	e := &execution{
		Server: s, timelines: strings.Count(query, "pullRequest(number"), nodes: strings.Contains(query, "...Item"),
	}
	for on, scope := range map[string]string{"on Team ": "read:org", "on AddedToProjectV2Event ": "read:project"} {
		if strings.Contains(query, on) && !s.WideScopes {
			e.errors = append(e.errors, object{
				"type":    "INSUFFICIENT_SCOPES",
				"message": fmt.Sprintf("The 'id' field requires one of the following scopes: ['%s']", scope),
			})
		}
	}
	if len(e.errors) > 0 {
		return object{"errors": e.errors}
	}
	data := e.value(e.root(), document.Operations[0].SelectionSet, nil)
	return object{"data": data, "errors": e.errors}
}

func (e *execution) value(value any, selections ast.SelectionSet, path []any) any {
	switch v := value.(type) {
	case failure:
		e.errors = append(e.errors, object{"type": v.kind, "message": v.message, "path": path})
		return nil
	case object:
		if v == nil {
			return nil
		}
		result := object{}
		e.fill(result, v, selections, path)
		return result
	case []object:
		list := make([]any, len(v))
		for i, element := range v {
			list[i] = e.value(element, selections, append(slices.Clip(path), i))
		}
		return list
	}
	return value
}

func (e *execution) fill(result, from object, selections ast.SelectionSet, path []any) {
	applies := func(on string) bool {
		return from["__typename"] == nil || slices.ContainsFunc(schema.PossibleTypes[on], func(d *ast.Definition) bool {
			return d.Name == from["__typename"]
		})
	}
	for _, selection := range selections {
		switch s := selection.(type) {
		case *ast.Field:
			value := from[s.Name]
			if resolve, ok := value.(resolver); ok {
				value = resolve(s.ArgumentMap(nil))
			}
			result[s.Alias] = e.value(value, s.SelectionSet, append(slices.Clip(path), s.Alias))
		case *ast.InlineFragment:
			if applies(s.TypeCondition) {
				e.fill(result, from, s.SelectionSet, path)
			}
		case *ast.FragmentSpread:
			if applies(s.Definition.TypeCondition) {
				e.fill(result, from, s.Definition.SelectionSet, path)
			}
		}
	}
}

func introspect() object {
	var types []object
	for _, t := range schema.Types {
		described := object{"name": t.Name, "kind": t.Kind,
			"fields": each(t.Fields, func(f *ast.FieldDefinition) object {
				return object{"name": f.Name, "type": typeRef(f.Type)}
			})}
		if t.IsAbstractType() {
			described["possibleTypes"] = each(schema.PossibleTypes[t.Name], func(d *ast.Definition) object {
				return object{"name": d.Name}
			})
		}
		types = append(types, described)
	}
	return object{"__schema": object{"types": types}}
}

func typeRef(t *ast.Type) object {
	switch {
	case t.NonNull:
		return object{"kind": "NON_NULL", "ofType": typeRef(&ast.Type{NamedType: t.NamedType, Elem: t.Elem})}
	case t.Elem != nil:
		return object{"kind": "LIST", "ofType": typeRef(t.Elem)}
	}
	return object{"name": t.NamedType}
}

// connection pages through a list by the arguments first and after.
func connection[T any](list []T, render func(T) object) resolver {
	return func(args arguments) any {
		first, _ := args["first"].(int64)
		start := 0
		_, _ = fmt.Sscan(fmt.Sprint(args["after"]), &start) // 0 with no cursor
		start = min(start, len(list))
		end := min(start+int(first), len(list))
		return object{
			"totalCount": len(list), "filteredCount": len(list),
			"nodes": resolver(func(arguments) any { return each(list[start:end], render) }),
			"edges": resolver(func(arguments) any {
				at := start
				return each(list[start:end], func(element T) object {
					at++
					return object{"cursor": fmt.Sprint(at), "node": render(element)}
				})
			}),
			"pageInfo": object{"hasNextPage": end < len(list), "endCursor": fmt.Sprint(end)},
		}
	}
}
