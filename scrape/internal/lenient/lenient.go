// Package lenient decodes GitHub's JSON. Users' texts in it can hold half a surrogate pair, which a strict decoder refuses.
package lenient

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Options make invalid text read as U+FFFD, and allow a name to occur twice in an object.
var Options = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// Decode fills a value by its struct tags.
func Decode[T any](data []byte, into *T) error { return json.Unmarshal(data, into, Options) }

// Valid reports whether data is well formed.
func Valid(data []byte) bool { return jsontext.Value(data).IsValid(Options) }

// MaxDepth is how deeply JSON may nest. It is the decoder's own limit.
const MaxDepth = 10000

// ErrSeveral means that a file has one JSON value after another.
var ErrSeveral = errors.New("it has several JSON values, and of JSON Lines import reads only GitHub's events. Put each in a file of its own")

// Check says why a file is not one well-formed value.
func Check(text []byte) error {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), Options)
	err := decoder.SkipValue()
	if err == nil {
		if err = decoder.SkipValue(); err == nil {
			return ErrSeveral
		} else if errors.Is(err, io.EOF) {
			return nil
		}
	}
	if decoder.StackDepth() >= MaxDepth {
		return fmt.Errorf("its JSON is nested deeper than the limit of %d", MaxDepth)
	}
	return fmt.Errorf("its JSON is damaged or cut short. Copy it again (%.200s)", err.Error())
}
