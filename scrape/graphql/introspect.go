package graphql

import (
	"context"
	"fmt"
	"time"

	"github.com/prarchive/prarchive/scrape/transport"
)

// introspection asks for the whole schema, because GitHub allows "fields" at most twice in one query.
const introspection = `query {
  rateLimit { cost }
  __schema { types {
    name kind possibleTypes { name }
    fields(includeDeprecated: true) {
      name isDeprecated args { defaultValue type { kind } }
      type { kind name ofType { kind name ofType { kind name ofType { kind name } } } }
    }
  } }
}`

type typeRef struct {
	Kind   string   `json:"kind"`
	Name   string   `json:"name"`
	OfType *typeRef `json:"ofType"`
}

// shape spells a type as GraphQL does, such as [Label!].
func (t *typeRef) shape() string {
	switch {
	case t == nil:
		return ""
	case t.Kind == "NON_NULL":
		return t.OfType.shape() + "!"
	case t.Kind == "LIST":
		return "[" + t.OfType.shape() + "]"
	}
	return t.Name
}

type namedType struct {
	typeRef
	PossibleTypes []typeRef `json:"possibleTypes"`
	Fields        []struct {
		Name       string   `json:"name"`
		Deprecated bool     `json:"isDeprecated"`
		Type       *typeRef `json:"type"`
		Args       []struct {
			Default *string `json:"defaultValue"`
			Type    typeRef `json:"type"`
		} `json:"args"`
	} `json:"fields"`
}

func (t *namedType) info() *typeInfo {
	info := &typeInfo{Leaf: t.Kind == "SCALAR" || t.Kind == "ENUM"}
	for _, member := range t.PossibleTypes {
		info.Members = append(info.Members, member.Name)
	}
	for _, f := range t.Fields {
		field := fieldInfo{Name: f.Name, Shape: f.Type.shape(), Deprecated: f.Deprecated}
		for _, arg := range f.Args {
			field.NeedsArgs = field.NeedsArgs || arg.Type.Kind == "NON_NULL" && arg.Default == nil
		}
		info.Fields = append(info.Fields, field)
	}
	return info
}

type introspected struct {
	Schema struct {
		Types []namedType `json:"types"`
	} `json:"__schema"`
}

func fetchSchema(ctx context.Context, client *transport.Client) (*schema, error) {
	answer, err := transport.Ask[introspected](ctx, client, introspection, transport.Insist)
	if err != nil {
		return nil, err
	}
	s := &schema{Fetched: time.Now(), Version: fragmentsVersion, Types: map[string]*typeInfo{}}
	if answer.Data != nil {
		for _, t := range answer.Data.Schema.Types {
			s.Types[t.Name] = t.info()
		}
	}
	if !s.usable() {
		return nil, fmt.Errorf("the server does not describe GitHub's GraphQL schema%s. "+
			"Check --api-url, or use --via rest", firstMessage(answer.Errors))
	}
	return s, nil
}
