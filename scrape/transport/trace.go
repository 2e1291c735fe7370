package transport

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/prarchive/prarchive/scrape/decode"
)

// traceLine is one attempt at a request. It has none of the request's headers, since the token is among them.
type traceLine struct {
	At           time.Time   `json:"at"`
	Milliseconds int64       `json:"ms"`
	Method       string      `json:"method"`
	URL          string      `json:"url"`
	Request      string      `json:"request,omitzero"`
	Status       int         `json:"status,omitzero"`
	Header       http.Header `json:"header,omitzero"`
	Reply        string      `json:"reply,omitzero"`
	Error        string      `json:"error,omitzero"`
}

func (c *Client) trace(
	req *http.Request, e *exchange, token string, resp *http.Response, fault error, started time.Time,
) {
	if c.config.Trace == nil {
		return
	}
	line := traceLine{
		At: started.UTC(), Milliseconds: time.Since(started).Milliseconds(), Method: req.Method, URL: req.URL.String(),
	}
	if req.GetBody != nil {
		body, _ := req.GetBody() // It only copies bytes in memory.
		sent, _ := io.ReadAll(body)
		line.Request = string(sent)
	}
	if resp != nil {
		line.Status, line.Header = resp.StatusCode, resp.Header.Clone()
		line.Header.Del("Set-Cookie")
	}
	// The reply to an App's signature can hold a new token.
	if !e.signed {
		line.Reply = tempToken.ReplaceAllString(string(e.body), `"temp_clone_token":"[token]"`)
	}
	if fault != nil {
		line.Error = fault.Error()
	}
	// It cannot fail on these plain types.
	encoded, _ := json.Marshal(&line, decode.JSONOptions, json.Deterministic(true))
	// A proxy's error page can repeat the request's headers.
	for _, secret := range []string{
		token, c.config.Token, strings.TrimPrefix(req.Header.Get("Authorization"), "Bearer "),
	} {
		if secret != "" {
			encoded = bytes.ReplaceAll(encoded, []byte(secret), []byte("[token]"))
		}
	}
	if _, err := c.config.Trace.Write(append(encoded, '\n')); err != nil {
		c.config.Notify(fmt.Sprintf("the trace ends here, because it cannot be written: %v", err))
		c.config.Trace = nil
	}
}

// tempToken matches the token for cloning that GitHub puts in its description of a private repository.
var tempToken = regexp.MustCompile(`"temp_clone_token": ?"[^"]+"`)
