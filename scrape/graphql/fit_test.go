package graphql

import (
	"strings"
	"testing"
	"time"

	"github.com/prarchive/prarchive/scrape/transport"
)

// schemaOf takes the fields of each type as "name:Type", and the members of a union as plain names.
func schemaOf(types map[string]string) *schema {
	s := &schema{
		Fetched: time.Now(), Version: fragmentsVersion,
		Types: map[string]*typeInfo{"String": {Leaf: true}, "Int": {Leaf: true}},
	}
	for name, list := range types {
		s.Types[name] = &typeInfo{}
		for word := range strings.FieldsSeq(list) {
			if field, shape, ok := strings.Cut(word, ":"); ok {
				s.Types[name].Fields = append(s.Types[name].Fields, fieldInfo{Name: field, Shape: shape})
			} else {
				s.Types[name].Members = append(s.Types[name].Members, word)
			}
		}
	}
	return s
}

var smallSchema = map[string]string{
	timelineUnion: "WarpedEvent MilestonedEvent AddedToProjectV2Event",
	"PullRequest": "title:String milestone:Milestone", "Milestone": "title:String",
	"WarpedEvent": "milestoneTitle:Int url:String", "MilestonedEvent": "milestoneTitle:String",
	"AddedToProjectV2Event": "wasAutomated:String",
}

func TestOnlyWhatTheServerHasIsAskedFor(t *testing.T) {
	got := fitFragments(schemaOf(smallSchema), &denials{}).document("...Header ")
	want := "query { rateLimit { cost }\n...Header }\nfragment Header on PullRequest { title milestone { title } }"
	if got != want {
		t.Errorf("got %s", got)
	}
}

func TestAFieldThatTheCodeReadsKeepsItsNameWhenAnotherTypeHasItToo(t *testing.T) {
	got := fitFragments(schemaOf(smallSchema), &denials{}).fragments["Item"]
	if !strings.Contains(got, "MilestonedEvent { milestoneTitle }") ||
		!strings.Contains(got, "WarpedEvent { milestoneTitle__1: milestoneTitle }") {
		t.Errorf("got %s", got)
	}
}

func TestARefusedScopeIsLearntOnceAndLeftOut(t *testing.T) {
	denied := &denials{}
	refusal := []transport.QueryError{
		{
			Type:    "INSUFFICIENT_SCOPES",
			Message: "The 'wasAutomated' field requires one of the following scopes: ['read:project']",
		},
	}
	before := fitFragments(schemaOf(smallSchema), denied).fragments["Item"]
	learnt := denied.learnScopes(refusal)
	after := fitFragments(schemaOf(smallSchema), denied).fragments["Item"]
	if !learnt || !strings.Contains(before, "ProjectV2") || strings.Contains(after, "ProjectV2") {
		t.Errorf("learnt: %t. Before: %s\nAfter: %s", learnt, before, after)
	}
}

func TestAStoredSchemaIsUsedOnlyIfItIsFreshAndPlain(t *testing.T) {
	for name, spoil := range map[string]func(*schema){
		"":                    func(*schema) {},
		"old":                 func(s *schema) { s.Fetched = s.Fetched.Add(-schemaLife - time.Hour) },
		"for other fragments": func(s *schema) { s.Version = "other" },
		"with a query in it":  func(s *schema) { s.Types["WarpedEvent"].Fields[0].Name = "a } viewer { email" },
	} {
		s := schemaOf(smallSchema)
		spoil(s)
		if used := cachedSchema(s.encode(fitFragments(s, &denials{}).used)) != nil; used != (name == "") {
			t.Errorf("%q: used: %t", name, used)
		}
	}
}
