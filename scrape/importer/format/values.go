package format

import (
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/prarchive/prarchive/scrape/decode"
)

// Values decodes a JSON text that is too large for memory, one value at a time.
type Values struct {
	*jsontext.Decoder
	budget *io.LimitedReader
	limit  int64
}

// NewValues starts a text in which no value that is read whole is larger than limit.
func NewValues(text io.Reader, limit int64) Values {
	budget := &io.LimitedReader{R: text, N: limit}
	return Values{jsontext.NewDecoder(budget, decode.JSONOptions), budget, limit}
}

// Next gives the next value, which is valid until the next call. It gives io.EOF after the last.
func (v Values) Next() (jsontext.Value, error) {
	value, err := v.ReadValue()
	if err != nil {
		return nil, v.Explain(err)
	}
	v.budget.N = v.limit
	return value, nil
}

// Explain words an error of the decoder.
func (v Values) Explain(err error) error {
	_, syntax := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case err != nil && v.budget.N == 0:
		return fmt.Errorf("one of its records is larger than the limit of %d MiB", v.limit>>20)
	case syntax:
		return fmt.Errorf("its JSON is damaged or cut short. Copy it again (%.200s)", err.Error())
	}
	return err
}
