package format

import "testing"

func TestAnOutlineHasOnlyTheTopLevel(t *testing.T) {
	o := OutlineOf([]byte("\ufeff [{\"type\": \"a\", \"body\": \"\\\"payload\\\": {}\", \"commit\": " +
		"{\"payload\": {}}}]\n"))
	first := o.First
	if !first.InList || first.String("type") != "a" || !first.HasObject("commit") || first.Has("payload") {
		t.Errorf("got %+v", first)
	}
}

func TestAnOutlineKnowsWhenMoreOfTheFileCouldTellMore(t *testing.T) {
	for text, cut := range map[string]bool{
		"{\n\"a\": \"long":         true,
		"{\"a\": 1}\n{\"b\": [1, ": true,
		"{\"a\": 1}\n{\"b\": 2}\n": false,
		"plain words\n":            false,
	} {
		if OutlineOf([]byte(text)).Cut() != cut {
			t.Errorf("%q: cut should be %t", text, cut)
		}
	}
}
