package source

import (
	"bytes"
	"regexp"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/prarchive/prarchive/scrape/decode"
)

// Decode reads GitHub's JSON, in which users' texts can hold half a surrogate pair.
func Decode[T any](data []byte, into *T) error { return decode.JSON(data, into) }

// Rest collects the members of a JSON object that its struct has no field for.
type Rest map[string]jsontext.Value

var escapedNUL = regexp.MustCompile(`((?:^|[^\\])(?:\\\\)*)\\u0000`)

// Detail encodes a value as an item's Detail. Equal values give equal texts, and an empty object gives "".
func Detail[T any](value *T) string {
	encoded, err := json.Marshal(value, decode.JSONOptions, json.Deterministic(true))
	if err != nil || len(encoded) <= len("{}") {
		return ""
	}
	// SQLite's JSON functions stop at a NUL. Matches cannot overlap, so a run of them takes more than one pass.
	for bytes.Contains(encoded, []byte(`\u0000`)) && escapedNUL.Match(encoded) {
		encoded = escapedNUL.ReplaceAll(encoded, []byte(`${1}\ufffd`))
	}
	return string(encoded)
}
