package transport

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// Download is the start of a reply that is read as a stream.
type Download struct {
	URL         *url.URL // where any redirects have led
	ContentType string
	Size        int64 // -1 if the server does not say
	Body        io.Reader
}

// ErrRefused marks an error from the function that reads a Download. Such a download is not tried again.
var ErrRefused = errors.New("not kept")

const (
	downloadAttempts = 3
	maxRedirects     = 5
	// leastProgress is how much of a download must arrive within each timeout.
	// A large file may take long, but may not drip.
	leastProgress = 64 << 10
)

// WebAddress gives the URL of an escaped path on the web host.
func (c *Client) WebAddress(path string) string {
	return strings.TrimSuffix(c.config.Web.String(), "/") + "/" + strings.TrimPrefix(path, "/")
}

// Download hands a file to read as a stream, and again from its start if the connection fails.
// With withToken, the token goes with the first request if that is to the web host. It never follows a redirect.
// A host that cannot be reached gives ErrServer, since it says nothing about the API.
func (c *Client) Download(ctx context.Context, address string, withToken bool, read func(Download) error) error {
	req, err := http.NewRequest(http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	req.Header.Set("User-Agent", c.config.UserAgent)
	req.Header.Set("Accept-Encoding", "identity") // Otherwise a .gz file could arrive unpacked.
	for e := (&exchange{}); ; c.cost.Retries++ {
		if withToken && c.HasToken() && c.OnWeb(req.URL) {
			token, err := c.auth.token(ctx)
			if err != nil {
				return err
			}
			req.Header.Set("Authorization", "token "+token)
		}
		err := c.download(ctx, req, read)
		if err == nil || ctx.Err() != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
		if err := c.awaitDownload(ctx, e, err); err != nil {
			return err
		}
	}
}

func (c *Client) awaitDownload(ctx context.Context, e *exchange, fault error) error {
	if limit, ok := errors.AsType[refusal](fault); ok {
		return c.awaitRefusal(ctx, e, limit)
	}
	status, answered := errors.AsType[*StatusError](fault)
	e.failures++
	switch {
	case errors.Is(fault, ErrRefused) ||
		answered && status.Status < http.StatusInternalServerError && status.Status != http.StatusRequestTimeout:
		return fault
	case e.failures == downloadAttempts:
		return fmt.Errorf("%w: %w", ErrServer, fault)
	}
	return c.backOff(ctx, e)
}

func (c *Client) download(ctx context.Context, original *http.Request, read func(Download) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stalled := time.AfterFunc(c.config.Timeout, func() { cancel(errSlow) })
	defer stalled.Stop()
	c.cost.Requests++
	started := time.Now()
	resp, err := (&http.Client{Transport: c.wire, CheckRedirect: leaveTokenBehind}).Do(original.Clone(ctx))
	// This error would name the address, whose query can hold a signature.
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = cmp.Or(context.Cause(ctx), wrapped.Err)
	}
	c.trace(original, &exchange{}, "", resp, err, started)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if limit, ok := refusalIn(resp, nil); ok {
		return limit
	}
	if resp.StatusCode != http.StatusOK {
		return &StatusError{Status: resp.StatusCode}
	}
	body := &meter{step: func() { stalled.Reset(c.config.Timeout) }}
	err = read(Download{
		resp.Request.URL, resp.Header.Get("Content-Type"), resp.ContentLength, io.TeeReader(resp.Body, body),
	})
	if err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	return nil
}

func leaveTokenBehind(req *http.Request, via []*http.Request) error {
	req.Header.Del("Authorization")
	req.Header.Del("Referer")
	switch {
	case len(via) > maxRedirects:
		return fmt.Errorf("%w: it redirects in a circle", ErrRefused)
	case req.URL.Scheme != "https" && via[0].URL.Scheme == "https":
		return fmt.Errorf("%w: it redirects to an address without TLS", ErrRefused)
	}
	return nil
}

// meter calls step each time that leastProgress more bytes are written to it.
type meter struct {
	step  func()
	count int
}

func (m *meter) Write(p []byte) (int, error) {
	m.count += len(p)
	if m.count >= leastProgress {
		m.count = 0
		m.step()
	}
	return len(p), nil
}

// RenderMarkdown has GitHub turn a text into HTML, as it would in a repository. It costs one unit.
func (c *Client) RenderMarkdown(ctx context.Context, repo, text string) ([]byte, error) {
	req, err := c.github.NewRequest(http.MethodPost, "markdown", struct {
		Text    string `json:"text"`
		Mode    string `json:"mode"`
		Context string `json:"context"`
	}{text, "gfm", repo})
	if err != nil {
		return nil, err
	}
	reply, err := c.do(ctx, req, &exchange{
		budget: core, attempts: downloadAttempts, check: func([]byte) error { return nil },
	})
	if err != nil {
		return nil, err
	}
	return reply.Body, nil
}

// IsFineGrained reports whether the token has permissions instead of scopes,
// as that of an App or of GitHub Actions has too.
func (c *Client) IsFineGrained() bool {
	return c.IsApp() || strings.HasPrefix(c.config.Token, "github_pat_")
}
