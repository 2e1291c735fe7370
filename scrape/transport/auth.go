package transport

import (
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
		return nil, errors.New("the GitHub App's key is not an RSA private key in PEM form. Give --app-key the .pem file that the App's settings page generates")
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
		return fmt.Errorf("%s is %w: the GitHub App is not installed there. Install it on that account", strings.TrimSuffix(owner+"/"+repo, "/"), ErrUnavailable)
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

// translate turns an error of go-github's into one of this package's.
func translate(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	}
	if reply, ok := errors.AsType[*github.ErrorResponse](err); ok && reply.Response.StatusCode >= http.StatusBadRequest {
		return &StatusError{reply.Response.StatusCode, reply.Message}
	}
	return err
}

// HasToken reports whether requests to the API are authenticated.
func (c *Client) HasToken() bool { return c.config.Token != "" || c.config.App != nil }
