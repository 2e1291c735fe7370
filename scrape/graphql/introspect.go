package graphql

import (
	"context"
	"fmt"
	"time"

	"github.com/prarchive/prarchive/scrape/jsonread"
	"github.com/prarchive/prarchive/scrape/transport"
)

// GitHub allows "fields" at most twice in one query, which rules out asking type by type.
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
	Kind   string
	Name   string
	OfType *typeRef
}

func (t *typeRef) Member(name string, r *jsonread.Reader) {
	switch name {
	case "kind":
		t.Kind = r.Text()
	case "name":
		t.Name = r.Text()
	case "ofType":
		t.OfType = jsonread.New[typeRef](r)
	}
}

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

type argument struct {
	hasDefault bool
	of         typeRef
}

func (a *argument) Member(name string, r *jsonread.Reader) {
	switch name {
	case "defaultValue":
		a.hasDefault = string(r.Raw()) != "null"
	case "type":
		r.Object(&a.of)
	}
}

func (f *fieldInfo) Member(name string, r *jsonread.Reader) {
	switch name {
	case "name":
		f.Name = r.Text()
	case "isDeprecated":
		f.Deprecated = r.Bool()
	case "type":
		f.Shape = jsonread.New[typeRef](r).shape()
	case "args":
		for _, a := range jsonread.List[argument](r) {
			f.NeedsArgs = f.NeedsArgs || a.of.Kind == "NON_NULL" && !a.hasDefault
		}
	}
}

type namedType struct {
	name string
	typeInfo
}

func (t *namedType) Member(name string, r *jsonread.Reader) {
	switch name {
	case "name":
		t.name = r.Text()
	case "kind":
		kind := r.Text()
		t.Leaf = kind == "SCALAR" || kind == "ENUM"
	case "possibleTypes":
		for range r.Elements {
			t.Members = append(t.Members, r.TextAt("name"))
		}
	case "fields":
		t.Fields = jsonread.List[fieldInfo](r)
	}
}

type introspected struct{ types []namedType }

func (i *introspected) Member(name string, r *jsonread.Reader) {
	switch name {
	case "__schema":
		r.Object(i)
	case "types":
		i.types = jsonread.List[namedType](r)
	}
}

func fetchSchema(ctx context.Context, client *transport.Client) (*schema, error) {
	answer, err := transport.Query[introspected](ctx, client, introspection, transport.Insist)
	if err != nil {
		return nil, err
	}
	s := &schema{Fetched: time.Now(), Version: fragmentsVersion, Types: map[string]*typeInfo{}}
	if answer.Data != nil {
		for _, t := range answer.Data.types {
			s.Types[t.name] = &t.typeInfo
		}
	}
	if !s.usable() {
		return nil, fmt.Errorf("the server does not describe GitHub's GraphQL schema%s. Check --api-url, or use --via rest", firstMessage(answer.Errors))
	}
	return s, nil
}
