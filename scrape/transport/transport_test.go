package transport_test

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/prarchive/prarchive/scrape/transport"
)

type rig struct {
	*transport.Client
	sleeps   []time.Duration
	requests atomic.Int32
}

// newRig answers the nth request with the nth handler, and all later ones with the last.
func newRig(t *testing.T, config transport.Config, handlers ...http.HandlerFunc) *rig {
	t.Helper()
	r := &rig{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		handlers[min(int(r.requests.Add(1)), len(handlers))-1](w, req)
	}))
	t.Cleanup(server.Close)
	config.API, _ = url.Parse(server.URL + "/api/v3")
	config.Web, _ = url.Parse(server.URL)
	config.Token = cmp.Or(config.Token, "secret")
	config.Sleep = func(_ context.Context, d time.Duration) error {
		r.sleeps = append(r.sleeps, d)
		return nil
	}
	var err error
	if r.Client, err = transport.New(config); err != nil {
		t.Fatal(err)
	}
	return r
}

func answer(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for pair := range slices.Chunk(headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		_, _ = w.Write([]byte(body))
	}
}

var fine = answer(200, `{"data":{"rateLimit":{"cost":3}}}`)

// left gives the headers of a budget that resets in ten minutes, from a server whose clock is years off.
func left(remaining int) []string {
	now := time.Date(2001, 1, 1, 0, 0, 0, 0, time.UTC)
	return []string{
		"Date", now.Format(http.TimeFormat), "X-RateLimit-Remaining", fmt.Sprint(remaining), "X-RateLimit-Reset",
		fmt.Sprint(now.Unix() + 600),
	}
}

func (r *rig) query(ctx context.Context) error {
	_, err := transport.Ask[struct{}](ctx, r.Client, "query", transport.Insist)
	return err
}

func (r *rig) get(ctx context.Context) error {
	_, err := r.Get(ctx, "x", "")
	return err
}

func TestLimitsInAllTheirSpellings(t *testing.T) {
	const secondary = `{"message":"You have exceeded a secondary rate ` +
		`limit.","documentation_url":"https://example.com/#secondary-rate-limits"}`
	for name, c := range map[string]struct {
		refusal http.HandlerFunc
		wait    time.Duration
	}{
		"primary 403": {
			answer(403, `{"message":"API rate limit exceeded"}`, left(0)...), 10 * time.Minute,
		},
		"primary 429": {answer(429, ``, left(0)...), 10 * time.Minute},
		"RATE_LIMITED": {
			answer(200, `{"errors":[{"type":"RATE_LIMITED","message":"x"}]}`, left(0)...), 10 * time.Minute,
		},
		"RATE_LIMIT with units left": {
			answer(200, `{"errors":[{"type":"RATE_LIMIT","message":"x"}]}`, left(4)...), 10 * time.Minute,
		},
		"secondary with Retry-After": {
			answer(403, secondary, append(left(90), "Retry-After", "7")...), 7 * time.Second,
		},
		"secondary without":        {answer(403, secondary, left(90)...), time.Minute},
		"secondary with no header": {answer(403, secondary), time.Minute},
		"secondary as 200": {
			answer(200, `{"errors":[{"message":"You have exceeded a secondary rate limit"}]}`, "Retry-After", "9"),
			9 * time.Second,
		},
		"a bare 429 with units left": {answer(429, ``, left(90)...), time.Minute},
		"Retry-After in the date form": {
			answer(429, ``, append(left(90), "Retry-After", "Mon, 01 Jan 2001 00:00:30 GMT")...), 30 * time.Second,
		},
	} {
		r := newRig(t, transport.Config{}, c.refusal, fine)
		err := r.query(t.Context())
		if err != nil || len(r.sleeps) != 1 || r.sleeps[0] > c.wait || r.sleeps[0] < c.wait-5*time.Second {
			t.Errorf("%s: waited %v, want %v; error %v", name, r.sleeps, c.wait, err)
		}
		r = newRig(t, transport.Config{NoWait: true}, c.refusal, fine)
		if err := r.query(t.Context()); !errors.Is(err, transport.ErrLimit) {
			t.Errorf("%s with NoWait: got %v", name, err)
		}
	}
}

func TestTheTwoBudgetsAreKeptApart(t *testing.T) {
	r := newRig(t, transport.Config{}, answer(200, `{"data":{}}`, left(0)...), fine)
	if err := errors.Join(r.query(t.Context()), r.get(t.Context())); err != nil || len(r.sleeps) != 0 {
		t.Fatalf("REST waited %v for GraphQL's budget; error %v", r.sleeps, err)
	}
	if err := r.query(t.Context()); err != nil || len(r.sleeps) != 1 || r.Cost().Units != 5 {
		t.Errorf("waited %v and spent %d; error %v", r.sleeps, r.Cost().Units, err)
	}
}

func TestAReserveIsNeverTouched(t *testing.T) {
	budget := fmt.Sprintf(`{"resources":{"core":{"remaining":11,"reset":%d}}}`, time.Now().Unix()+600)
	r := newRig(t, transport.Config{Reserve: 10}, answer(200, budget), answer(200, `{}`, left(10)...))
	if err := r.get(t.Context()); err != nil {
		t.Fatal(err)
	}
	if err := r.get(t.Context()); !errors.Is(err, transport.ErrLimit) || r.requests.Load() != 2 {
		t.Errorf("got %v after %d requests", err, r.requests.Load())
	}
}

func TestFaultsAreRetriedSoonAndNotForEver(t *testing.T) {
	for name, fault := range map[string]http.HandlerFunc{
		"502":       answer(502, "<html>"),
		"empty 200": answer(200, ""),
		"cut JSON":  answer(200, `{"data":{"rateL`),
		"cut body":  answer(200, `{`, "Content-Length", "100"),
		"hang-up":   func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"half null": answer(200,
			`{"data":{},"errors":[{"type":"RESOURCE_LIMITS_EXCEEDED","path":["a",0],"message":"x"}]}`),
		"timeout": answer(200, `{"message":"We couldn't respond to your request in time."}`),
	} {
		r := newRig(t, transport.Config{}, fault, fault, fine)
		if err := r.query(t.Context()); err != nil || len(r.sleeps) != 2 || r.sleeps[0] >= time.Second {
			t.Errorf("%s: slept %v; error %v", name, r.sleeps, err)
		}
		r = newRig(t, transport.Config{}, fault)
		if err := r.query(t.Context()); !errors.Is(err, transport.ErrServer) || len(r.sleeps) != 7 {
			t.Errorf("%s for ever: slept %v; error %v", name, r.sleeps, err)
		}
	}
}

func TestAServerThatNeverAnswers(t *testing.T) {
	r := newRig(t, transport.Config{Timeout: 20 * time.Millisecond}, func(_ http.ResponseWriter, req *http.Request) {
		<-req.Context().Done()
	})
	if err := r.get(t.Context()); !errors.Is(err, transport.ErrOffline) || !strings.Contains(err.Error(), "silent") {
		t.Errorf("got %v", err)
	}
}

func TestRepliesThatAreNotRetried(t *testing.T) {
	for status, want := range map[int]error{
		401: transport.ErrBadToken, 403: transport.ErrUnavailable, 404: transport.ErrUnavailable,
		451: transport.ErrUnavailable,
	} {
		r := newRig(t, transport.Config{}, answer(status, `{"message":"Resource not accessible"}`, left(9)...))
		err := r.get(t.Context())
		if !errors.Is(err, want) || r.requests.Load() != 1 || strings.Contains(err.Error(), "secret") {
			t.Errorf("%d: got %v after %d requests", status, err, r.requests.Load())
		}
	}
}

func TestNotModifiedIsFreeAndLinksStayOnOurHost(t *testing.T) {
	r := newRig(t, transport.Config{}, answer(304, ""),
		answer(200, "[]", "Link", `<http://127.0.0.1:1/other?after=abc>; rel="next"`))
	if reply, err := r.Get(t.Context(), "x", `"tag"`); err != nil || !reply.NotModified || r.Cost().Units != 0 {
		t.Errorf("got %+v, %v", reply, err)
	}
	if reply, err := r.Get(t.Context(), "x?a=1", ""); err != nil || reply.Next != "x?after=abc" {
		t.Errorf("got %+v, %v", reply, err)
	}
}

func TestTheTokenDoesNotFollowARedirectToAnotherHost(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		t.Error("the redirect was followed")
	}))
	defer elsewhere.Close()
	r := newRig(t, transport.Config{}, answer(301, "", "Location", elsewhere.URL))
	if err := r.get(t.Context()); err == nil || !strings.Contains(err.Error(), "--api-url") {
		t.Errorf("got %v", err)
	}
}

func TestAnAppsTokenIsRenewedInMidRun(t *testing.T) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		t.Fatal(err)
	}
	app := &transport.App{
		ID: 7, Key: pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}),
	}
	var used []string
	// The first is expired once used, and the second is revoked.
	lives := []time.Duration{-time.Minute, time.Hour, time.Hour}
	issued := 0
	r := newRig(t, transport.Config{App: app}, func(w http.ResponseWriter, req *http.Request) {
		token := strings.TrimPrefix(req.Header.Get("Authorization"), "Bearer ")
		switch signed := strings.Count(token, ".") == 2; {
		case signed && strings.HasSuffix(req.URL.Path, "/repos/o/r/installation"):
			answer(200, `{"id":3}`)(w, req)
		case signed && strings.HasSuffix(req.URL.Path, "/installations/3/access_tokens"):
			issued++
			answer(201, fmt.Sprintf(`{"token":"t%d","expires_at":%q}`, issued, time.Now().Add(lives[issued-1]).
				Format(time.RFC3339)))(w, req)
		default:
			used = append(used, token)
			if token == "t2" {
				w.WriteHeader(http.StatusUnauthorized)
			}
			_, _ = w.Write([]byte("{}"))
		}
	})
	err = errors.Join(r.ActFor(t.Context(), "o", "r"), r.get(t.Context()), r.get(t.Context()), r.get(t.Context()))
	if want := []string{"t1", "t2", "t2", "t2", "t2", "t2", "t3", "t3"}; err != nil || !slices.Equal(used, want) {
		t.Errorf("used %q, want %q; error %v", used, want, err)
	}
}

func TestA401IsWaitedOutOnlyForATokenThatShouldWork(t *testing.T) {
	rejected := answer(401, `{"message":"Bad credentials"}`)
	r := newRig(t, transport.Config{}, fine, rejected, fine, rejected)
	if err := errors.Join(r.get(t.Context()), r.get(t.Context())); err != nil {
		t.Errorf("a token that has just worked: %v", err)
	}
	if err := r.get(t.Context()); !errors.Is(err, transport.ErrBadToken) {
		t.Errorf("a token that was revoked: %v", err)
	}
	r = newRig(t, transport.Config{Token: "ghs_new"}, rejected, rejected, fine)
	if err := r.get(t.Context()); err != nil || len(r.sleeps) != 2 {
		t.Errorf("an App's new token: %v after the waits %v", err, r.sleeps)
	}
}

func TestAReplyThatTricklesInIsGivenUp(t *testing.T) {
	trickle := func(w http.ResponseWriter, req *http.Request) {
		for ; req.Context().Err() == nil; time.Sleep(5 * time.Millisecond) {
			_, _ = w.Write([]byte(" "))
			w.(http.Flusher).Flush()
		}
	}
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()
	if r := newRig(t, transport.Config{Timeout: 200 * time.Millisecond}, trickle, fine); r.get(ctx) != nil {
		t.Error("the request was not tried again")
	}
}

func TestAReserveCoversWhatAQueryIsExpectedToCost(t *testing.T) {
	budget := fmt.Sprintf(`{"resources":{"graphql":{"remaining":15,"reset":%d}}}`, time.Now().Unix()+600)
	r := newRig(t, transport.Config{Reserve: 10}, answer(200, budget), fine)
	r.ExpectCost(6)
	if !errors.Is(r.query(t.Context()), transport.ErrLimit) {
		t.Error("the query was sent")
	}
}

func TestATraceHasEveryAttemptAndNoToken(t *testing.T) {
	var trace strings.Builder
	echo := func(w http.ResponseWriter, req *http.Request) { answer(502, req.Header.Get("Authorization"))(w, req) }
	r := newRig(t, transport.Config{Trace: &trace}, echo, answer(200, `{"data":{"temp_clone_token":"secret2"}}`))
	if err := r.query(t.Context()); err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(strings.TrimSpace(trace.String()), "\n")
	if len(lines) != 2 || !strings.Contains(lines[0], `"status":502`) || !strings.Contains(lines[1], `\"query\"`) ||
		strings.Contains(trace.String(), "secret") {
		t.Errorf("got %s", trace.String())
	}
}
