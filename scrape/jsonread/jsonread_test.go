package jsonread_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/scrape/jsonread"
)

// node is read alike by its tags and by its method.
type node struct {
	Text     string `json:"text"`
	Repeated string `json:"repeated"`
	Number   int64  `json:"number"`
	Flag     bool   `json:"flag"`
	Child    *node  `json:"child"`
	List     []node `json:"list"`
	Shared   *node  `json:"shared"`
}

func (n *node) Member(name string, r *jsonread.Reader) {
	switch name {
	case "text":
		n.Text = r.Text()
	case "repeated":
		n.Repeated = r.Repeated()
	case "number":
		n.Number = r.Int64()
	case "flag":
		n.Flag = r.Bool()
	case "child":
		n.Child = jsonread.New[node](r)
	case "shared":
		n.Shared = jsonread.Once(r, '}', jsonread.New[node])
	case "list":
		n.List = jsonread.List[node](r)
	}
}

const sample = ` { "unknown": {"a": [1, "]}\"", {}]}, "text": "a\\\"\n\u00e9\ud83d\ude00\u0000", "skipped": null, "number": 8589934593, "flag": true,
	"child": {"child": {}, "te\u0078t": "half \ud83d a pair, and ` + "\xff\xfe" + `", "list": null, "number": null, "flag": null},
	"list": [{"repeated": "x\ty"}, null, {"repeated": "x\ty", "text": null}, {"repeated": null}, {"repeated": "x"}, {"repeated": "x\"y"},
		{"shared": {"text": "a"}}, {"shared": {"text": "a"}, "number": 1}, {"shared": null}, {"shared": null}, {"shared": {"text": "}a"}}, {"shared": {"text": "}b"}},
		{"shared": {"child": {}, "number": 2}}, {"shared": {"child": {}, "number": 3}}], "last": -1.5e3 } `

func TestItReadsAsTheStandardLibraryDoes(t *testing.T) {
	var got, want node
	if err := json.Unmarshal([]byte(sample), &want); err != nil {
		t.Fatal(err)
	}
	data := []byte(strings.ToValidUTF8(sample, "\ufffd\ufffd"))
	for _, document := range [][]byte{[]byte(sample), data} {
		got = node{}
		err := jsonread.Decode(document, &got)
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v and %v, want %+v", got, err, want)
		}
	}
}

func TestADocumentCutAnywhereIsRefused(t *testing.T) {
	for end := range strings.LastIndex(sample, "}") + 1 {
		if jsonread.Decode([]byte(sample[:end]), &node{}) == nil {
			t.Errorf("%q was read", sample[:end])
		}
	}
}

func TestWhatIsMalformedOrOfAnotherTypeIsRefused(t *testing.T) {
	for _, document := range []string{
		`<html>`, `[]`, `{} {}`, `{"text": 1}`, `{"repeated": {}}`, `{"number": "1"}`, `{"number": 1.5}`, `{"flag": 0}`, `{"child": []}`,
		`{"list": {}}`, `{"list": [1]}`, `{"list": [{} {}]}`, `{"text" "a"}`, `{"text": "\q"}`, `{"unknown": [1,]}`, `{"unknown": }`, `{"unknown": }}`,
		`{"shared": {}, "shared": {} "text": ""}`, `{"shared": {}, "shared": {},}`, `{"repeated": "a", "repeated": "a""text": ""}`,
		`{"shared": {}, "number": "1", "shared": {}}`,
	} {
		if jsonread.Decode([]byte(document), &node{}) == nil {
			t.Errorf("%s was read", document)
		}
	}
}

func TestNestingIsLimited(t *testing.T) {
	nested := func(name string, depth int) error {
		return jsonread.Decode([]byte(strings.Repeat(`{"`+name+`":`, depth)+"null"+strings.Repeat("}", depth)), &node{})
	}
	if err := nested("child", jsonread.MaxDepth); err != nil {
		t.Error(err)
	}
	if err := nested("child", jsonread.MaxDepth+1); err == nil || !strings.Contains(err.Error(), "more than 100 deep") {
		t.Errorf("got %v", err)
	}
	if nested("unknown", 1<<20) == nil {
		t.Error("a million levels were skipped")
	}
}
