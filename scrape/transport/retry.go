package transport

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/go-json-experiment/json"

	"github.com/prarchive/prarchive/scrape/decode"
)

const (
	attempts     = 8 // how often to try a request that cannot be made smaller
	firstBackoff = 150 * time.Millisecond
	maxBackoff   = 6 * time.Second
	maxSilences  = 3
	maxRefusals  = 10
)

// exchange is one request with all its attempts.
type exchange struct {
	budget   budget // "" for a request that is free
	attempts int
	page     bool // it asks the web host for HTML, and so carries no token
	signed   bool // it carries a GitHub App's own signature instead of a token
	// check finds faults that hide in a reply with status 200.
	check func(body []byte) error

	body                         []byte
	failures, silences, refusals int
	rejections                   int
	renewed                      bool
	pauses                       *backoff.ExponentialBackOff
}

type exchangeKey struct{}

// refusal is a rate limit. Its wait is 0 when the budget's reset time says how long.
type refusal struct {
	secondary bool
	wait      time.Duration
}

func (refusal) Error() string { return "rate limited" }

var errUnauthorized = errors.New("unauthorized")

// roundTrip makes attempts until one succeeds or no more are worth making. It hands go-github only the last reply, and
// without the rate-limit headers that would make go-github block.
func (c *Client) roundTrip(req *http.Request) (*http.Response, error) {
	ctx := req.Context()
	e, ok := ctx.Value(exchangeKey{}).(*exchange)
	if !ok {
		e = &exchange{attempts: attempts, signed: true}
	}
	for {
		if err := c.awaitBudget(ctx, e.budget); err != nil {
			return nil, err
		}
		if e.page {
			if err := c.keepPace(ctx); err != nil {
				return nil, err
			}
		}
		token, err := c.tokenFor(ctx, req, e)
		if err != nil {
			return nil, err
		}
		started := time.Now()
		resp, err := c.attempt(req, e, token)
		c.trace(req, e, token, resp, err, started)
		switch {
		case err == nil:
			return withoutLimits(resp, e.body), nil
		case errors.Is(err, errUnauthorized):
			err = c.awaitToken(ctx, e, token)
		default:
			err = c.await(ctx, e, req.URL.Host, err, time.Since(started))
		}
		if err != nil {
			return nil, err
		}
		c.cost.Retries++
	}
}

func (c *Client) tokenFor(ctx context.Context, req *http.Request, e *exchange) (string, error) {
	if e.page || e.signed || !sameOrigin(req.URL, c.config.API) {
		return "", nil
	}
	return c.auth.token(ctx)
}

// attempt sends a request once, and reads the whole reply. It gives the response also with an error, if there was one.
func (c *Client) attempt(original *http.Request, e *exchange, token string) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(original.Context())
	defer cancel(nil)
	silence := time.AfterFunc(c.config.Timeout, func() { cancel(errSilent) })
	defer silence.Stop()
	defer time.AfterFunc(2*c.config.Timeout, func() { cancel(errSlow) }).Stop()
	e.body = nil
	req := original.Clone(ctx)
	if original.GetBody != nil {
		req.Body, _ = original.GetBody() // It only copies bytes in memory.
	}
	if token != "" {
		req.Header.Set("Authorization", "Bearer "+token)
	}
	c.cost.Requests++
	resp, err := c.wire.RoundTrip(req)
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	c.reached = true
	if e.body, err = readBody(resp, func() { silence.Reset(c.config.Timeout) }); err != nil {
		return resp, cmp.Or(context.Cause(ctx), err)
	}
	c.noteCost(e, resp, token != "")
	if token != "" && resp.StatusCode < http.StatusBadRequest {
		c.accepted = token
	}
	return resp, checkReply(e, resp)
}

func withoutLimits(resp *http.Response, body []byte) *http.Response {
	for _, name := range []string{"X-RateLimit-Remaining", "X-RateLimit-Reset", "X-RateLimit-Limit", "Retry-After"} {
		resp.Header.Del(name)
	}
	resp.Body = io.NopCloser(bytes.NewReader(body))
	return resp
}

var (
	errSilent = errors.New("the server stayed silent")
	errSlow   = errors.New("the reply took too long to arrive")
)

// checkReply gives an error if the request should be tried again. Any other reply goes to the caller, whatever its
// status.
func checkReply(e *exchange, resp *http.Response) error {
	status := resp.StatusCode
	if limit, ok := refusalIn(resp, e.body); ok {
		return limit
	}
	switch {
	case status == http.StatusUnauthorized && !e.page:
		return errUnauthorized
	case status >= 500 || status == http.StatusRequestTimeout:
		return &StatusError{status, messageIn(e.body)}
	case status != http.StatusOK:
		return nil
	case len(e.body) == 0 && !e.page:
		return errors.New("the reply was empty")
	case e.check != nil:
		err := e.check(e.body)
		if limit, ok := errors.AsType[refusal](err); ok {
			limit.wait = retryAfter(resp.Header)
			return limit
		}
		return err
	case !e.page && !decode.ValidJSON(e.body):
		return errNotJSON
	}
	return nil
}

var errNotJSON = errors.New(
	"the reply was cut short or is not JSON. If that goes on, check that --api-url names the API and not the web site")

func messageIn(body []byte) string {
	var reply struct {
		Message string `json:"message"`
		Errors  []struct {
			Message string `json:"message"`
		} `json:"errors"`
	}
	_ = json.Unmarshal(body, &reply) // A proxy's error page is not JSON, and has no message for us.
	if reply.Message == "" && len(reply.Errors) > 0 {
		return reply.Errors[0].Message
	}
	return reply.Message
}

// await waits until another attempt is worth making, or gives the error that ends the exchange.
func (c *Client) await(ctx context.Context, e *exchange, host string, fault error, took time.Duration) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if limit, ok := errors.AsType[refusal](fault); ok {
		return c.awaitRefusal(ctx, e, limit)
	}

	e.failures++
	stalled := errors.Is(fault, errSilent) || errors.Is(fault, errSlow)
	if stalled {
		e.silences++
	}
	unreachable := isUnreachable(fault) || e.silences == maxSilences
	switch {
	case unreachable && (e.failures >= attempts || e.silences == maxSilences || !c.reached && e.failures >= 3):
		return fmt.Errorf("%w %s: %w. Check the network, any proxy settings, and --api-url or --web-url; then "+
			"run the command again", ErrOffline, host, fault)
	case unreachable || stalled:
	case e.failures >= e.attempts || errors.Is(fault, errTooLarge) || e.attempts < attempts && took > slowFailure:
		return fmt.Errorf("%w from %s: %w", ErrServer, host, fault)
	}
	return c.backOff(ctx, e)
}

// slowFailure tells a query that ran into GitHub's limit of ten seconds from one that met a passing fault. Repeating
// the first kind unchanged only earns a penalty.
const slowFailure = 8 * time.Second

func isUnreachable(fault error) bool {
	op, isOp := errors.AsType[*net.OpError](fault)
	_, isCertificate := errors.AsType[*tls.CertificateVerificationError](fault)
	_, isPlain := errors.AsType[tls.RecordHeaderError](fault)
	return isCertificate || isPlain || isOp && (op.Op == "dial" || strings.HasPrefix(op.Op, "proxy"))
}

func (c *Client) backOff(ctx context.Context, e *exchange) error {
	if e.pauses == nil {
		e.pauses = &backoff.ExponentialBackOff{
			InitialInterval: firstBackoff, MaxInterval: maxBackoff, Multiplier: 2, RandomizationFactor: 1.0 / 3,
		}
	}
	return c.config.Sleep(ctx, e.pauses.NextBackOff())
}
