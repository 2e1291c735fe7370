// Package lenient decodes GitHub's JSON. Users' texts in it can hold half a surrogate pair, which a strict decoder refuses.
package lenient

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Options make invalid text read as U+FFFD, and allow a name to occur twice in an object.
var Options = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// Decode fills a value by its struct tags.
func Decode[T any](data []byte, into *T) error { return json.Unmarshal(data, into, Options) }

// Valid reports whether data is well formed.
func Valid(data []byte) bool { return jsontext.Value(data).IsValid(Options) }
