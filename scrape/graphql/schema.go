package graphql

import (
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
)

// schema is the part of the server's schema that queries are fitted to.
type schema struct {
	Fetched time.Time            `json:"fetched"`
	Version string               `json:"version"` // the digest of the fragments that it was trimmed for
	Types   map[string]*typeInfo `json:"types"`
}

type typeInfo struct {
	Leaf    bool        `json:"leaf,omitzero"`
	Members []string    `json:"members,omitempty"` // the types that an interface or a union stands for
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

func notAName(text string) bool {
	return text == "" || strings.ContainsFunc(text, func(r rune) bool {
		return r != '_' && (r < '0' || r > '9') && (r < 'A' || r > 'Z') && (r < 'a' || r > 'z')
	})
}

// usable reports whether the schema is GitHub's, and has nothing but plain names in it. Those names go into queries,
// and a stored schema comes from an archive that anyone may have written.
func (s *schema) usable() bool {
	for _, t := range s.Types {
		if t == nil || slices.ContainsFunc(t.Members, notAName) ||
			slices.ContainsFunc(t.Fields, func(f fieldInfo) bool { return notAName(f.Name + f.typeName()) }) {
			return false
		}
	}
	return s.Types[timelineUnion] != nil
}

// schemaLife is how long a stored schema is used, and so how long a new field can go unnoticed. A new type or a refused
// query renews the schema at once.
const schemaLife = 7 * 24 * time.Hour

func cachedSchema(stored string) *schema {
	var s schema
	if json.Unmarshal([]byte(stored), &s) != nil || s.Version != fragmentsVersion ||
		time.Since(s.Fetched).Abs() > schemaLife || !s.usable() {
		return nil
	}
	return &s
}

// encode gives the JSON to store, which has only the types that were used.
func (s *schema) encode(used map[string]bool) string {
	trimmed := schema{Fetched: s.Fetched, Version: s.Version, Types: map[string]*typeInfo{}}
	for name := range used {
		if t := s.Types[name]; t != nil {
			trimmed.Types[name] = t
		}
	}
	encoded, _ := json.Marshal(&trimmed, json.Deterministic(true)) // It cannot fail on plain data that came from JSON.
	return string(encoded)
}
