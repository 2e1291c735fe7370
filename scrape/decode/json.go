package decode

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// JSONOptions are lenient, because users' texts can hold half a surrogate pair, which a strict decoder would refuse.
var JSONOptions = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// JSON fills a value by its struct tags.
func JSON[T any](data []byte, into *T) error { return json.Unmarshal(data, into, JSONOptions) }

// ValidJSON reports whether data is well formed.
func ValidJSON(data []byte) bool { return jsontext.Value(data).IsValid(JSONOptions) }

// MaxDepth is how deeply JSON may nest. It is the decoder's own limit.
const MaxDepth = 10000

// ErrSeveral means that a file has one JSON value after another.
var ErrSeveral = errors.New("it has several JSON values, and of JSON Lines import reads only GitHub's events. " +
	"Put each in a file of its own")

// CheckJSON says why a file is not one well-formed value.
func CheckJSON(text []byte) error {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), JSONOptions)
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
