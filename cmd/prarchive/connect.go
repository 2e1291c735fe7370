package main

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/prarchive/prarchive/scrape/transport"
)

const publicHost = "github.com"

// connectFlags say which GitHub to talk to, and as whom.
type connectFlags struct {
	apiURL, webURL string
	appID, appKey  string
}

func (f *connectFlags) add(flags *pflag.FlagSet) {
	flags.StringVar(&f.apiURL, "api-url", "", "the API's `URL`, such as https://HOST/api/v3 (default $GITHUB_API_URL, else GitHub's)")
	flags.StringVar(&f.webURL, "web-url", "", "the web site's `URL` (default $GITHUB_SERVER_URL, else the one that goes with the API)")
	flags.StringVar(&f.appID, "app-id", "", "sign in as the GitHub App with this `ID` (default $PRARCHIVE_APP_ID)")
	flags.StringVar(&f.appKey, "app-key", "", "the App's private key `FILE` (default $PRARCHIVE_APP_KEY: a file, or the key itself)")
}

// addresses gives the two URLs. Either one, if given alone, implies the other.
func (f *connectFlags) addresses() (api, web *url.URL, err error) {
	apiText, webText := f.apiURL, f.webURL
	// GitHub Actions always sets both variables, to the host that runs the job. So a flag that names another API
	// overrules them both.
	switch {
	case apiText == "" && webText == "":
		apiText, webText = os.Getenv("GITHUB_API_URL"), os.Getenv("GITHUB_SERVER_URL")
	case webText == "" && apiText == os.Getenv("GITHUB_API_URL"):
		webText = os.Getenv("GITHUB_SERVER_URL")
	case apiText == "":
		apiText = os.Getenv("GITHUB_API_URL")
	}
	if apiText == "" && webText == "" {
		webText = "https://" + publicHost
	}
	if api, err = parseAddress("--api-url", apiText); err != nil {
		return nil, nil, err
	}
	if web, err = parseAddress("--web-url", webText); err != nil {
		return nil, nil, err
	}
	if api == nil {
		return apiOf(web), web, nil
	}
	if api.Host == publicHost {
		api = apiOf(api)
	}
	return api, cmp.Or(web, &url.URL{Scheme: api.Scheme, Host: strings.TrimPrefix(api.Host, "api.")}), nil
}

func apiOf(web *url.URL) *url.URL {
	if web.Host == publicHost || strings.HasSuffix(web.Host, ".ghe.com") {
		return &url.URL{Scheme: "https", Host: "api." + web.Host}
	}
	return web.JoinPath("api/v3")
}

func parseAddress(flag, text string) (*url.URL, error) {
	if text == "" {
		return nil, nil
	}
	u, err := url.Parse(strings.TrimRight(strings.TrimSpace(text), "/"))
	switch {
	case err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" || u.RawQuery != "":
		return nil, usagef("%s is no http or https address. Write one such as https://ghe.example.com/api/v3", flag)
	case u.User != nil:
		return nil, usagef("%s must not hold a password or a token. Put the token in GH_TOKEN", flag)
	}
	return u, nil
}

// credentials fills in the token or the App, if there is one.
func (f *connectFlags) credentials(ctx context.Context, config *transport.Config) (err error) {
	id, key := cmp.Or(f.appID, os.Getenv("PRARCHIVE_APP_ID")), cmp.Or(f.appKey, os.Getenv("PRARCHIVE_APP_KEY"))
	if id != "" || key != "" {
		config.App, err = loadApp(id, key)
		return err
	}
	config.Token = cmp.Or(strings.TrimSpace(os.Getenv("GH_TOKEN")), strings.TrimSpace(os.Getenv("GITHUB_TOKEN")))
	if config.Token == "" {
		// The host is the API's, since that is where the token goes.
		config.Token = output(ctx, "gh", "auth", "token", "--hostname", strings.TrimPrefix(config.API.Host, "api."))
	}
	if !tokenShape.MatchString(config.Token) {
		return usagef("the token has a space, a line break or another stray character in it. Set GH_TOKEN to the token alone")
	}
	return nil
}

var tokenShape = regexp.MustCompile(`^[!-~]*$`)

func loadApp(id, key string) (*transport.App, error) {
	number, err := strconv.ParseInt(strings.TrimSpace(id), 10, 64)
	if err != nil || key == "" {
		return nil, usagef("a GitHub App needs both --app-id, the number on its settings page, and --app-key")
	}
	// Secret stores often hold a key on one line.
	if strings.Contains(key, "PRIVATE KEY-----") {
		return &transport.App{ID: number, Key: []byte(strings.ReplaceAll(key, `\n`, "\n"))}, nil
	}
	pem, err := readText(key, 1<<20)
	if err != nil {
		// The name is left out: it could be a mangled key.
		return nil, usageError{fmt.Errorf("cannot read the file that --app-key names: %w", withoutPath(err))}
	}
	return &transport.App{ID: number, Key: []byte(pem)}, nil
}

// output gives what a helper program prints, or "" if it is missing or fails.
func output(ctx context.Context, name string, arguments ...string) string {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	printed, err := exec.CommandContext(ctx, name, arguments...).Output()
	if err != nil {
		return ""
	}
	return strings.TrimSpace(string(printed))
}
