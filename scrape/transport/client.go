// Package transport makes every request to GitHub: tokens, retries and rate limits, once for all sources.
//
// Requests go through go-github, but limits and retries are handled here. Its own handling
// misses 429 and GraphQL's refusals, mixes up Enterprise's two budgets, can block for an hour on a
// secondary limit, and lets a token follow a redirect to another host.
package transport

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/google/go-github/v66/github"

	"github.com/prarchive/prarchive/store/model"
)

// Config sets up a Client.
type Config struct {
	API, Web  *url.URL
	Token     string // set Token or App, or neither
	TokenFrom string // where the user keeps the token, such as GH_TOKEN, for messages
	App       *App
	UserAgent string
	NoWait    bool              // fail with ErrLimit instead of waiting for a limit to reset
	NoWaitAPI bool              // the same as NoWait, but only for the API
	Pace      time.Duration     // the time between two HTML pages
	Reserve   int               // fail with ErrLimit instead of leaving fewer units than this
	Notify    func(text string) // is told of long waits; may be nil

	// Trace gets a line of JSON for each request, with its reply and without any token. It may be nil.
	Trace io.Writer

	// Tests set these. If they are zero, the client really sleeps, and uses the usual timeout.
	Sleep   func(context.Context, time.Duration) error
	Timeout time.Duration // how long a server may be silent; a whole reply may take twice as long
}

// Cost is what a run has spent. A unit is a GraphQL point or a counted REST request.
type Cost struct {
	Requests int           `json:"requests"`
	Units    int           `json:"units"`
	Retries  int           `json:"retries"`
	Waited   time.Duration `json:"-"`
}

// Client talks to one GitHub. It makes one request at a time.
type Client struct {
	config   Config
	github   *github.Client
	wire     http.RoundTripper
	auth     credential
	limits   limits
	cost     Cost
	web      webState
	reached  bool   // some request has been answered
	accepted string // the last token that GitHub took
	nextCost int    // what the next GraphQL query is expected to cost, if more than a point
}

// GitHub stops its own work after ten seconds, so a server that is silent for this long is not coming back.
const defaultTimeout = 30 * time.Second

// New makes a Client.
func New(config Config) (*Client, error) {
	if config.Sleep == nil {
		config.Sleep = sleep
	}
	if config.Notify == nil {
		config.Notify = func(string) {}
	}
	if config.Timeout == 0 {
		config.Timeout = defaultTimeout
	}
	c := &Client{config: config, wire: http.DefaultTransport, auth: fixedToken(config.Token), limits: limits{}}
	c.github = c.newGitHub(roundTripFunc(c.roundTrip))
	if config.App != nil {
		var err error
		if c.auth, err = c.newInstallation(config.App); err != nil {
			return nil, err
		}
	}
	return c, nil
}

type roundTripFunc func(*http.Request) (*http.Response, error)

func (t roundTripFunc) RoundTrip(req *http.Request) (*http.Response, error) { return t(req) }

func (c *Client) newGitHub(transport http.RoundTripper) *github.Client {
	client := github.NewClient(&http.Client{Transport: transport, CheckRedirect: sameHost})
	// The address is set directly, because WithEnterpriseURLs appends api/v3 to any that does not look like GitHub's.
	base := *c.config.API
	base.Path = strings.TrimSuffix(base.Path, "/") + "/"
	client.BaseURL, client.UserAgent = &base, c.config.UserAgent
	return client
}

// sameHost lets a request follow a redirect only on its own host, so that the token never goes elsewhere.
func sameHost(req *http.Request, via []*http.Request) error {
	e, _ := req.Context().Value(exchangeKey{}).(*exchange)
	switch {
	case e != nil && e.page:
		return http.ErrUseLastResponse // The crawler decides, because robots.txt may forbid the new address.
	case !sameOrigin(req.URL, via[0].URL):
		return fmt.Errorf("%s redirects to %s, where prarchive does not follow. "+
			"If that is the right address, give it with --api-url or --web-url", via[0].URL.Host, req.URL.Host)
	case len(via) > 5:
		return fmt.Errorf("%w: %s redirects in a circle", ErrServer, via[0].URL.Host)
	}
	return nil
}

func sameOrigin(a, b *url.URL) bool { return a.Scheme == b.Scheme && strings.EqualFold(a.Host, b.Host) }

// Cost is the total so far.
func (c *Client) Cost() Cost { return c.cost }

// Reply is a whole, successful answer.
type Reply struct {
	Body        []byte
	At          model.Instant // by the server's clock
	ETag        string
	Next        string // the path of the next page, or ""
	LastPage    int    // the number of the list's last page, or 0 if GitHub does not say
	Partial     bool   // single sign-on has hidden some entries of the list from the token
	NotModified bool
	MovedTo     *url.URL // where a page redirects to, if it does
}

// Get reads a REST path, such as repos/o/r/pulls?state=all. An etag makes the request conditional.
func (c *Client) Get(ctx context.Context, path, etag string) (*Reply, error) {
	req, err := c.github.NewRequest(http.MethodGet, path, nil)
	if err != nil {
		return nil, err
	}
	if etag != "" {
		req.Header.Set("If-None-Match", etag)
	}
	reply, err := c.do(ctx, req, &exchange{budget: core, attempts: attempts})
	if err == nil && reply.Next != "" {
		// Only the link's query is used, since it can hold a cursor. The link's host may be wrong behind a proxy.
		bare, _, _ := strings.Cut(path, "?")
		reply.Next = bare + "?" + reply.Next
	}
	return reply, err
}

func (c *Client) do(ctx context.Context, req *http.Request, e *exchange) (*Reply, error) {
	if err := c.learnBudget(ctx, e); err != nil {
		return nil, err
	}
	resp, err := c.github.BareDo(context.WithValue(ctx, exchangeKey{}, e), req)
	if resp != nil {
		_ = resp.Body.Close() // The body is in memory by now.
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return nil, wrapped.Err
	}
	if resp == nil {
		return nil, err
	}
	moved, _ := resp.Location()
	if err != nil && resp.StatusCode != http.StatusNotModified && (moved == nil || !e.page) {
		return nil, &StatusError{resp.StatusCode, messageIn(e.body)}
	}
	last, _ := url.ParseQuery(linkQuery(resp.Header, "last"))
	lastPage, _ := strconv.Atoi(last.Get("page"))
	return &Reply{
		LastPage: lastPage, Partial: strings.HasPrefix(resp.Header.Get("X-GitHub-SSO"), "partial-results"),
		Body: e.body, At: model.InstantOf(serverTime(resp.Header)), ETag: resp.Header.Get("ETag"),
		Next: linkQuery(resp.Header, "next"), NotModified: resp.StatusCode == http.StatusNotModified, MovedTo: moved,
	}, nil
}

func linkQuery(header http.Header, rel string) string {
	for _, link := range strings.Split(header.Get("Link"), "<") {
		if target, relation, _ := strings.Cut(link, ">"); strings.Contains(relation, `rel="`+rel+`"`) {
			_, query, _ := strings.Cut(target, "?")
			return query
		}
	}
	return ""
}

func serverTime(header http.Header) time.Time {
	if date, err := http.ParseTime(header.Get("Date")); err == nil {
		return date
	}
	return time.Now()
}

func sleep(ctx context.Context, d time.Duration) error {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-timer.C:
		return nil
	}
}
