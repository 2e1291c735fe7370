package graphql

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/prarchive/prarchive/scrape/transport"
)

// schema is the part of the server's schema that queries are fitted to.
type schema struct {
	Fetched time.Time            `json:"fetched"`
	Version string               `json:"version"` // of the fragments that it was trimmed for
	Types   map[string]*typeInfo `json:"types"`
}

type typeInfo struct {
	Leaf    bool        `json:"leaf,omitzero"`
	Members []string    `json:"members,omitempty"` // of an interface or a union
	Fields  []fieldInfo `json:"fields,omitempty"`
}

type fieldInfo struct {
	Name       string `json:"n"`
	Shape      string `json:"s"` // such as [Label!]
	Deprecated bool   `json:"d,omitzero"`
	NeedsArgs  bool   `json:"a,omitzero"`
}

func (f fieldInfo) typeName() string { return strings.Trim(f.Shape, "[]!") }

func (t *typeInfo) field(name string) (fieldInfo, bool) {
	if t != nil {
		if i := slices.IndexFunc(t.Fields, func(f fieldInfo) bool { return f.Name == name }); i >= 0 {
			return t.Fields[i], true
		}
	}
	return fieldInfo{}, false
}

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
	Kind   string   `json:"kind"`
	Name   string   `json:"name"`
	OfType *typeRef `json:"ofType"`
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

type introspectedField struct {
	Name       string  `json:"name"`
	Deprecated bool    `json:"isDeprecated"`
	Type       typeRef `json:"type"`
	Args       []struct {
		Default *string `json:"defaultValue"`
		Type    typeRef `json:"type"`
	} `json:"args"`
}

func (f *introspectedField) info() fieldInfo {
	info := fieldInfo{Name: f.Name, Shape: f.Type.shape(), Deprecated: f.Deprecated}
	for _, arg := range f.Args {
		info.NeedsArgs = info.NeedsArgs || arg.Type.Kind == "NON_NULL" && arg.Default == nil
	}
	return info
}

type introspected struct {
	transport.Price
	Schema struct {
		Types []struct {
			Name    string              `json:"name"`
			Kind    string              `json:"kind"`
			Members []typeRef           `json:"possibleTypes"`
			Fields  []introspectedField `json:"fields"`
		} `json:"types"`
	} `json:"__schema"`
}

func fetchSchema(ctx context.Context, client *transport.Client) (*schema, error) {
	answer, err := transport.Query[introspected](ctx, client, introspection, transport.Insist)
	if err != nil {
		return nil, err
	}
	s := &schema{Fetched: time.Now(), Version: fragmentsVersion, Types: map[string]*typeInfo{}}
	if answer.Data != nil {
		for _, t := range answer.Data.Schema.Types {
			info := &typeInfo{Leaf: t.Kind == "SCALAR" || t.Kind == "ENUM"}
			for _, member := range t.Members {
				info.Members = append(info.Members, member.Name)
			}
			for _, f := range t.Fields {
				info.Fields = append(info.Fields, f.info())
			}
			s.Types[t.Name] = info
		}
	}
	if !s.usable() {
		return nil, fmt.Errorf("the server does not describe GitHub's GraphQL schema%s. Check --api-url, or use --via rest", firstMessage(answer.Errors))
	}
	return s, nil
}

func firstMessage(errs []transport.QueryError) string {
	if len(errs) == 0 {
		return ""
	}
	return " (" + errs[0].Message + ")"
}

var graphqlName = regexp.MustCompile(`^\w+$`)

// usable also makes sure that only names get from a cached schema into a query, since an archive can come from anyone.
func (s *schema) usable() bool {
	for _, t := range s.Types {
		if t == nil || slices.ContainsFunc(t.Members, func(name string) bool { return !graphqlName.MatchString(name) }) ||
			slices.ContainsFunc(t.Fields, func(f fieldInfo) bool { return !graphqlName.MatchString(f.Name + f.typeName()) }) {
			return false
		}
	}
	return s.Types[timelineUnion] != nil
}

// schemaLife bounds how long a new field goes unasked. A new type or a refused query renews the schema at once.
const schemaLife = 7 * 24 * time.Hour

func cachedSchema(stored string) *schema {
	var s schema
	if json.Unmarshal([]byte(stored), &s) != nil || s.Version != fragmentsVersion || time.Since(s.Fetched).Abs() > schemaLife || !s.usable() {
		return nil
	}
	return &s
}

// encode keeps only the named types.
func (s *schema) encode(used map[string]bool) string {
	trimmed := schema{Fetched: s.Fetched, Version: s.Version, Types: map[string]*typeInfo{}}
	for name := range used {
		if t := s.Types[name]; t != nil {
			trimmed.Types[name] = t
		}
	}
	encoded, _ := json.Marshal(&trimmed, json.Deterministic(true)) // plain data that came from JSON
	return string(encoded)
}
