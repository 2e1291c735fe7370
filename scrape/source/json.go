package source

import (
	"bytes"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/prarchive/prarchive/store/pattern"
)

var lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

var orderly = json.JoinOptions(lenient, json.Deterministic(true))

// Decode reads GitHub's JSON, in which users' texts can hold half a surrogate pair.
func Decode[T any](data []byte, into *T) error { return json.Unmarshal(data, into, lenient) }

// Rest collects the members of a JSON object that its struct has no field for.
type Rest map[string]jsontext.Value

var escapedNUL = pattern.Of(`((?:^|[^\\])(?:\\\\)*)\\u0000`)

// Detail encodes a value as an item's Detail. Equal values give equal texts, and an empty object gives "".
func Detail[T any](value *T) string {
	encoded, err := json.Marshal(value, orderly)
	if err != nil || len(encoded) <= len("{}") {
		return ""
	}
	for bytes.Contains(encoded, []byte(`\u0000`)) && escapedNUL().Match(encoded) {
		encoded = escapedNUL().ReplaceAll(encoded, []byte(`${1}\ufffd`))
	}
	return string(encoded)
}
