package transport

import (
	"cmp"
	"context"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/prarchive/prarchive/scrape/internal/lenient"
	"github.com/prarchive/prarchive/scrape/jsonread"
)

// Query is Ask for a type that reads its own members.
//
// Deprecated: Use Ask, with struct tags.
func Query[T any, P jsonread.Pointer[T]](ctx context.Context, c *Client, query string, persistence Persistence) (*Answer[T], error) {
	raw, err := Ask[jsontext.Value](ctx, c, query, persistence)
	if err != nil {
		return nil, err
	}
	answer := &Answer[T]{Errors: raw.Errors, Message: raw.Message, At: raw.At}
	if raw.Data == nil {
		return answer, nil
	}
	answer.Data = new(T)
	if err := jsonread.Decode([]byte(cmp.Or(string(*raw.Data), "{}")), P(answer.Data)); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrServer, err)
	}
	return answer, nil
}

// Member reads one member of the error's JSON.
//
// Deprecated: A QueryError has struct tags.
func (e *QueryError) Member(name string, r *jsonread.Reader) {
	_ = lenient.Decode(fmt.Appendf(nil, "{%q:%s}", name, r.Raw()), e) // The method has no way to report a fault.
}
