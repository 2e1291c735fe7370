package capture

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/prarchive/prarchive/scrape/decode"
	"github.com/prarchive/prarchive/scrape/importer/format"
	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/store/model"
)

// IsHAR reports whether a file is a browser's log of requests.
func IsHAR(start format.Outline) bool { return !start.First.InList && start.First.HasObject("log") }

type entry struct {
	Started model.Time `json:"startedDateTime"`
	Request struct {
		URL string `json:"url"`
	} `json:"request"`
	Response struct {
		Status  int `json:"status"`
		Content struct {
			Text     string `json:"text"`
			Encoding string `json:"encoding"`
			MimeType string `json:"mimeType"`
		} `json:"content"`
	} `json:"response"`
}

// ReadHAR reads a browser's log of requests.
func ReadHAR(text io.Reader, into format.Destination) error {
	return read(into, func(visit func(response) error) error {
		values := format.NewValues(text, format.MaxFile)
		for {
			token, err := values.ReadToken()
			if errors.Is(err, io.EOF) {
				return ErrNoPage
			}
			if err != nil {
				return values.Explain(err)
			}
			if token.Kind() == '[' && values.StackPointer() == "/log/entries" {
				break
			}
		}
		for number := 1; values.PeekKind() != ']'; number++ {
			value, err := values.Next()
			if err != nil {
				return err
			}
			var e entry
			if err := into.PassOver(fmt.Sprint("entry ", number), source.Decode(decode.Text(value), &e)); err != nil {
				return err
			}
			if e.Response.Status != http.StatusOK && e.Response.Status != http.StatusNotModified ||
				strings.Contains(e.Response.Content.MimeType, "json") {
				continue
			}
			if err := visit(response{e.Request.URL, e.Started, e.body}); err != nil {
				return err
			}
		}
		return nil
	})
}

func (e *entry) body() ([]byte, error) {
	content := e.Response.Content
	switch {
	case content.Text == "":
		return nil, errors.New("the browser did not record its content. Save the HAR with content")
	case content.Encoding == "base64":
		return decode.ReadText(base64.NewDecoder(base64.StdEncoding, strings.NewReader(content.Text)), format.MaxFile)
	}
	return []byte(content.Text), nil
}
