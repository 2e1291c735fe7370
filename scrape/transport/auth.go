package transport

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/bradleyfalzon/ghinstallation/v2"
	"github.com/google/go-github/v66/github"
)

// credential is where the token for each request comes from.
type credential interface {
	token(context.Context) (string, error)
	// expire drops a token that GitHub has rejected, and reports whether another can be had.
	expire() bool
}

type fixedToken string

func (t fixedToken) token(context.Context) (string, error) { return string(t), nil }
func (fixedToken) expire() bool                            { return false }

// App is a GitHub App's identity.
type App struct {
	ID  int64
	Key []byte // PEM
}

// installation trades an App's key for tokens, each of which lasts an hour and serves one owner.
type installation struct {
	apps    *github.AppsService
	owner   string
	id      int64
	current string
	renewAt time.Time
}

func (c *Client) newInstallation(app *App) (*installation, error) {
	signer, err := ghinstallation.NewAppsTransport(roundTripFunc(c.roundTrip), app.ID, app.Key)
	if err != nil {
		return nil, errors.New("the GitHub App's key is not an RSA private key in PEM form. " +
			"Give --app-key the .pem file that the App's settings page generates")
	}
	return &installation{apps: c.newGitHub(signer).Apps}, nil
}

// ActFor chooses the App's installation that serves an owner. Repo may be empty. With a plain token it does nothing.
func (c *Client) ActFor(ctx context.Context, owner, repo string) error {
	in, ok := c.auth.(*installation)
	if !ok || strings.EqualFold(in.owner, owner) {
		return nil
	}
	found, err := in.find(context.WithValue(ctx, exchangeKey{}, nil), owner, repo)
	if NotFound(err) {
		return fmt.Errorf("%s is %w: the GitHub App is not installed there. Install it on that account",
			strings.TrimSuffix(owner+"/"+repo, "/"), ErrUnavailable)
	}
	if err != nil {
		return err
	}
	if found.GetID() != in.id {
		in.id, in.current = found.GetID(), ""
		clear(c.limits)
	}
	in.owner = owner
	return nil
}

func (in *installation) find(ctx context.Context, owner, repo string) (found *github.Installation, err error) {
	if repo != "" {
		found, _, err = in.apps.FindRepositoryInstallation(ctx, owner, repo)
		return found, translate(err)
	}
	if found, _, err = in.apps.FindOrganizationInstallation(ctx, owner); NotFound(translate(err)) {
		found, _, err = in.apps.FindUserInstallation(ctx, owner)
	}
	return found, translate(err)
}

func (in *installation) token(ctx context.Context) (string, error) {
	if in.current != "" && time.Now().Before(in.renewAt) {
		return in.current, nil
	}
	// This runs inside another request, so that request's exchange is taken out of the context.
	issued, resp, err := in.apps.CreateInstallationToken(context.WithValue(ctx, exchangeKey{}, nil), in.id, nil)
	if err != nil {
		return "", fmt.Errorf("getting a token for the GitHub App: %w", translate(err))
	}
	// The lifetime is worked out on the server's clock, since ours may be wrong.
	life := issued.GetExpiresAt().Sub(serverTime(resp.Header))
	in.current, in.renewAt = issued.GetToken(), time.Now().Add(life*9/10)
	return in.current, nil
}

func (in *installation) expire() bool {
	in.current = ""
	return true
}

// maxRejections is how often one request may get a 401 before the token is given up, after waits of 15 seconds in all.
const maxRejections = 4

// awaitToken handles a 401. GitHub now and then rejects a token that has just worked, and it rejects an App's new token
// for the first seconds. Any other token is simply wrong.
func (c *Client) awaitToken(ctx context.Context, e *exchange, token string) error {
	worked := token != "" && token == c.accepted
	switch {
	case e.signed:
		return fmt.Errorf("%w of the GitHub App (401). Check --app-id, --app-key and this machine's clock", ErrBadToken)
	// GitHub rejects a new token for its first seconds, so replacing it at once would not help.
	case !e.renewed && (worked || e.rejections == maxRejections) && c.auth.expire():
		e.renewed, e.rejections = true, 0
		return nil
	case e.rejections < maxRejections && (worked || c.IsApp()):
		e.rejections++
		return c.config.Sleep(ctx, time.Second<<(e.rejections-1))
	}
	return fmt.Errorf("%w (401): it is mistyped, expired or revoked, or belongs to another host. "+
		"Put a valid one in %s, or run `gh auth login`",
		ErrBadToken, cmp.Or(c.config.TokenFrom, "GH_TOKEN"))
}

// IsApp reports whether the token is that of a GitHub App's installation, whether we fetch it or were given it.
func (c *Client) IsApp() bool {
	return c.config.App != nil || strings.HasPrefix(c.config.Token, "ghs_")
}

// translate turns an error of go-github's into one of this package's.
func translate(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	}
	reply, ok := errors.AsType[*github.ErrorResponse](err)
	if ok && reply.Response.StatusCode >= http.StatusBadRequest {
		return &StatusError{reply.Response.StatusCode, reply.Message}
	}
	return err
}

// HasToken reports whether requests to the API are authenticated.
func (c *Client) HasToken() bool { return c.config.Token != "" || c.config.App != nil }
