package transport

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/temoto/robotstxt"
)

// ErrDisallowed means that robots.txt asks crawlers to stay away from a page.
var ErrDisallowed = errors.New("robots.txt disallows")

// webState is what the client must remember in order to be polite to the web host.
type webState struct {
	robots *robotstxt.RobotsData
	pace   time.Duration // a slower pace than the configured one, if the host has asked for it
	last   time.Time
}

const slowestPace = 30 * time.Second

func (w *webState) slowDown(configured time.Duration) {
	w.pace = max(w.pace, min(2*max(w.pace, configured), slowestPace))
}

func (c *Client) keepPace(ctx context.Context) error {
	wait := max(c.config.Pace, c.web.pace) - time.Since(c.web.last)
	defer func() { c.web.last = time.Now() }()
	if wait <= 0 {
		return nil
	}
	return c.config.Sleep(ctx, wait)
}

// Page reads a page of the web host, by a path such as /owner/repo/pull/1. It sends no token, obeys
// robots.txt and keeps the pace. It does not follow redirects. A fragment is what a "Load more" button loads.
func (c *Client) Page(ctx context.Context, path string, fragment bool) (*Reply, error) {
	if err := c.loadRobots(ctx); err != nil {
		return nil, err
	}
	if !c.web.robots.TestAgent(path, c.agent()) {
		return nil, fmt.Errorf("%w %s. Use a token, which reads the API instead", ErrDisallowed, path)
	}
	return c.fetch(ctx, path, fragment)
}

func (c *Client) agent() string {
	name, _, _ := strings.Cut(c.config.UserAgent, "/")
	return name
}

// OnWeb reports whether an address is one of the web host's.
func (c *Client) OnWeb(u *url.URL) bool { return sameOrigin(u, c.config.Web) }

func (c *Client) fetch(ctx context.Context, path string, fragment bool) (*Reply, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, c.WebAddress(path), nil)
	if err != nil {
		return nil, err
	}
	req.Header.Set("Accept", "text/html")
	req.Header.Set("User-Agent", c.config.UserAgent)
	if fragment {
		req.Header.Set("X-Requested-With", "XMLHttpRequest")
	}
	return c.do(ctx, req, &exchange{page: true, attempts: attempts})
}

// loadRobots follows RFC 9309: if there is no robots.txt every page is allowed, and if the server fails none is.
func (c *Client) loadRobots(ctx context.Context) error {
	if c.web.robots != nil {
		return nil
	}
	reply, err := c.fetch(ctx, "/robots.txt", false)
	for hops := 0; err == nil && reply.MovedTo != nil && c.OnWeb(reply.MovedTo) && hops < 5; hops++ {
		reply, err = c.fetch(ctx, reply.MovedTo.RequestURI(), false)
	}
	if status, ok := errors.AsType[*StatusError](err); ok && status.Status < http.StatusInternalServerError {
		reply, err = &Reply{}, nil
	}
	if err != nil {
		return fmt.Errorf("reading robots.txt: %w", err)
	}
	robots, err := robotstxt.FromBytes(reply.Body)
	if err != nil {
		return fmt.Errorf("cannot understand robots.txt, and so reads no page: %w", err)
	}
	c.web.robots, c.web.pace = robots, max(c.web.pace, robots.FindGroup(c.agent()).CrawlDelay)
	return nil
}

// GitHeader gives the header with which git signs in at the web host, or "" if there is no token.
func (c *Client) GitHeader(ctx context.Context) (string, error) {
	if !c.HasToken() {
		return "", nil
	}
	token, err := c.auth.token(ctx)
	return "Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte("x-access-token:"+token)), err
}
