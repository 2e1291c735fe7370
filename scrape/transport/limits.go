package transport

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
)

// budget names one of GitHub's hourly allowances.
type budget string

const (
	core    budget = "core"
	graphql budget = "graphql"
)

type limit struct {
	remaining int
	reset     time.Time // by our clock
	hourly    int       // 0 if it is not known
}

type limits map[budget]limit

const (
	secondaryWait = time.Minute // GitHub's advice when it names no time
	longestWait   = 65 * time.Minute
)

// noteCost records what a reply cost and what it says is left.
func (c *Client) noteCost(e *exchange, resp *http.Response, authenticated bool) {
	if e.budget == "" {
		return
	}
	free := resp.StatusCode == http.StatusNotModified && authenticated
	if _, refused := refusalIn(resp, e.body); e.budget == core && !free && !refused {
		c.cost.Units++
	}
	remaining, err := strconv.Atoi(resp.Header.Get("X-RateLimit-Remaining"))
	reset, resetErr := strconv.ParseInt(resp.Header.Get("X-RateLimit-Reset"), 10, 64)
	if err == nil && resetErr == nil {
		hourly, _ := strconv.Atoi(resp.Header.Get("X-RateLimit-Limit")) // Only forecasts need it.
		c.limits[e.budget] = limit{remaining, localTime(reset, resp.Header), hourly}
	}
}

// localTime moves one of the server's times to our clock, which may be wrong.
func localTime(epoch int64, header http.Header) time.Time {
	return time.Now().Add(time.Unix(epoch, 0).Sub(serverTime(header)))
}

// learnBudget asks how many units are left before the first request is made, so that even that one respects a reserve.
func (c *Client) learnBudget(ctx context.Context, e *exchange) error {
	if _, known := c.limits[e.budget]; known || e.budget == "" || c.config.Reserve == 0 {
		return nil
	}
	c.limits[e.budget] = limit{}
	req, err := c.github.NewRequest(http.MethodGet, "rate_limit", nil)
	if err != nil {
		return err
	}
	reply, err := c.do(ctx, req, &exchange{attempts: attempts})
	if NotFound(err) {
		return nil // An Enterprise server can have its limits turned off.
	}
	if err != nil {
		return err
	}
	var answer struct {
		Resources map[budget]struct {
			Remaining int   `json:"remaining"`
			Reset     int64 `json:"reset"`
		} `json:"resources"`
	}
	if err := json.Unmarshal(reply.Body, &answer); err != nil {
		return fmt.Errorf("%w about the rate limit: %w", ErrServer, err)
	}
	for name, left := range answer.Resources {
		c.limits[name] = limit{
			remaining: left.Remaining, reset: time.Now().Add(time.Unix(left.Reset, 0).Sub(reply.At.Time().Std())),
		}
	}
	return nil
}

// ExpectCost says how many points the GraphQL queries from now on may cost,
// so that none is sent that the budget cannot pay for.
func (c *Client) ExpectCost(points int) { c.nextCost = points }

// WaitFor estimates how long it is until the rate limit of GraphQL, or else of REST, has allowed so many more units.
func (c *Client) WaitFor(units int, ofGraphQL bool) time.Duration {
	l := c.limits[core]
	if ofGraphQL {
		l = c.limits[graphql]
	}
	if l.hourly <= 0 || units <= l.remaining {
		return 0
	}
	return max(time.Until(l.reset), 0) + time.Duration((units-l.remaining-1)/l.hourly)*time.Hour
}

// awaitBudget waits for a spent budget to reset, instead of asking and being refused.
func (c *Client) awaitBudget(ctx context.Context, b budget) error {
	l := c.limits[b]
	wait := time.Until(l.reset)
	cost := 1
	if b == graphql {
		cost = max(c.nextCost, 1)
	}
	switch {
	case wait <= 0 || l.remaining-cost >= c.config.Reserve:
		return nil
	case c.config.Reserve > 0:
		return fmt.Errorf("%w: %d %s units are left, and --reserve keeps %d for others. Run it again after %s",
			ErrLimit, l.remaining, b, c.config.Reserve, l.reset.Format("15:04 MST"))
	}
	c.limits[b] = limit{}
	return c.pause(ctx, wait, c.config.NoWait || c.config.NoWaitAPI, fmt.Sprintf("the %s rate limit is spent", b))
}

// awaitRefusal waits after GitHub has refused a request because of a rate limit.
func (c *Client) awaitRefusal(ctx context.Context, e *exchange, r refusal) error {
	e.refusals++
	if e.refusals > maxRefusals {
		return fmt.Errorf("%w: GitHub refused one request %d times running. Run it again later", ErrLimit, e.refusals)
	}
	if e.page {
		c.web.slowDown(c.config.Pace)
	}
	if r.wait > 0 {
		return c.pause(ctx, r.wait, c.config.NoWait && r.wait > briefPause, "GitHub asks for a pause")
	}
	// The body is trusted over the header: a refusal can come with units remaining.
	l := c.limits[e.budget]
	if spent := !r.secondary || l.remaining == 0; spent && !l.reset.IsZero() {
		c.limits[e.budget] = limit{reset: later(l.reset, time.Now().Add(time.Second<<(e.refusals-1)))}
		return nil
	}
	return c.pause(ctx, secondaryWait<<min(e.refusals-1, 4), c.config.NoWait, "GitHub asks for a pause")
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// briefPause is the longest wait that NoWait puts up with, and that is not worth a message.
const briefPause = 5 * time.Second

// pause waits, unless it is told to refuse or the wait would outlast the run. Then it gives ErrLimit.
func (c *Client) pause(ctx context.Context, wait time.Duration, refuse bool, why string) error {
	wait = min(wait, longestWait)
	until := time.Now().Add(wait)
	deadline, bounded := ctx.Deadline()
	if refuse || bounded && until.After(deadline) {
		return fmt.Errorf("%w: %s. Run it again after %s", ErrLimit, why, until.Format("15:04:05 MST"))
	}
	if wait > briefPause {
		c.config.Notify(fmt.Sprintf("%s; waiting %s, until %s", why, wait.Round(time.Second),
			until.Format("15:04:05 MST")))
	}
	c.cost.Waited += wait
	return c.config.Sleep(ctx, wait)
}

// refusalIn tells a rate limit from other errors. GitHub's primary and secondary limits both come as 403 or 429, and
// not always with headers that say so.
func refusalIn(resp *http.Response, body []byte) (refusal, bool) {
	if resp.StatusCode != http.StatusForbidden && resp.StatusCode != http.StatusTooManyRequests {
		return refusal{}, false
	}
	r, named := refusalNamed(string(bytes.ToLower(body[:min(len(body), 4096)])))
	r.wait = retryAfter(resp.Header)
	spent := resp.Header.Get("X-RateLimit-Remaining") == "0"
	r.secondary = r.secondary || !named && !spent
	return r, named || spent || r.wait > 0 || resp.StatusCode == http.StatusTooManyRequests
}

func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 31); err == nil {
		return max(time.Duration(seconds)*time.Second, time.Second)
	}
	if date, err := http.ParseTime(value); err == nil {
		return max(date.Sub(serverTime(header)), time.Second)
	}
	return 0
}

func refusalNamed(lowerMessage string) (refusal, bool) {
	secondary := strings.Contains(lowerMessage, "secondary rate") || strings.Contains(lowerMessage, "abuse")
	return refusal{secondary: secondary}, secondary || strings.Contains(lowerMessage, "rate limit")
}
