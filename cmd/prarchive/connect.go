package main

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
)

// connectFlags say which GitHub to talk to, and as whom.
type connectFlags struct {
	apiURL, webURL string
	appID, appKey  string
	trace          string
}

func (f *connectFlags) add(flags *pflag.FlagSet) {
	flags.StringVar(&f.apiURL, "api-url", "",
		"the API's `URL`, such as https://HOST/api/v3 (default $GITHUB_API_URL, else that of $GH_HOST or GitHub's)")
	flags.StringVar(&f.webURL, "web-url", "",
		"the web site's `URL` (default $GITHUB_SERVER_URL, else the one that goes with the API)")
	flags.StringVar(&f.appID, "app-id", "", "sign in as the GitHub App with this `ID` (default $PRARCHIVE_APP_ID)")
	flags.StringVar(&f.appKey, "app-key", "",
		"the App's private key `FILE` (default $PRARCHIVE_APP_KEY: a file, or the key itself)")
	flags.StringVar(&f.trace, "trace", "",
		"add each request and its reply to this `FILE`, without the token, for a bug report")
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
		webText = "https://" + cmp.Or(strings.ToLower(strings.TrimSpace(os.Getenv("GH_HOST"))), model.PublicHost)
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
	if api.Host == model.PublicHost {
		api = apiOf(api)
	}
	return api, cmp.Or(web, &url.URL{Scheme: api.Scheme, Host: strings.TrimPrefix(api.Host, "api.")}), nil
}

func apiOf(web *url.URL) *url.URL {
	if isCloud(web) {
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
		return nil, usagef("%s must not hold a password or a token. "+
			"Put the token in GH_TOKEN, or for Enterprise Server in GH_ENTERPRISE_TOKEN", flag)
	}
	return u, nil
}

// isCloud reports whether an address is on github.com or on Enterprise Cloud, as opposed to an Enterprise Server.
func isCloud(u *url.URL) bool {
	host := "." + strings.ToLower(u.Hostname())
	return host == "."+model.PublicHost || host == ".api."+model.PublicHost || strings.HasSuffix(host, ".ghe.com")
}

func userAgent() string {
	return "prarchive/" + programVersion() + " (+https://github.com/prarchive/prarchive)"
}

// checkArchiveHost refuses to ask github.com about an archive of another host.
func checkArchiveHost(path, host string, web *url.URL) error {
	if host != "" && host != model.PublicHost && web.Host == model.PublicHost {
		return usagef("%s holds %s. Name its API with --api-url, such as https://%s/api/v3", path, host, host)
	}
	return nil
}

// withClient runs work with a client, which writes to the trace if one is asked for.
func (f *connectFlags) withClient(archive string, config transport.Config, work func(*transport.Client) error) error {
	if f.trace != "" {
		if store.PartOf(archive, f.trace) || store.IsDatabase(f.trace) {
			return usagef("--trace names an archive. Name another file")
		}
		// The replies can be those of private repositories.
		file, err := os.OpenFile(f.trace, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
		if err != nil {
			return fmt.Errorf("cannot write the trace: %w", err)
		}
		defer file.Close()
		config.Trace = file
	}
	config.UserAgent = userAgent()
	client, err := transport.New(config)
	if err != nil {
		return usageError{err}
	}
	return work(client)
}
