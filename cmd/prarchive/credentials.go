package main

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/prarchive/prarchive/scrape/transport"
)

var (
	cloudVariables  = []string{"GH_TOKEN", "GITHUB_TOKEN"}
	serverVariables = []string{"GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"}
	tokenShape      = regexp.MustCompile(`^[!-~]*$`)
)

// tokenVariables lists, in order, the variables whose token may go to an API.
// They are those that gh reads for its host.
// In GitHub Actions, GITHUB_TOKEN belongs to the host that runs the job, which GITHUB_API_URL names.
func tokenVariables(api *url.URL) []string {
	runner, err := url.Parse(os.Getenv("GITHUB_API_URL"))
	if err != nil {
		runner = &url.URL{}
	}
	loopback := api.Hostname() == "localhost" || net.ParseIP(api.Hostname()).IsLoopback()
	switch {
	case isCloud(api) && runner.Host != "" && !isCloud(runner):
		return []string{"GH_TOKEN"}
	case isCloud(api):
		return cloudVariables
	// An address on this machine is the user's own proxy or tunnel. Only its path tells what it leads to.
	case loopback && !strings.HasSuffix(api.Path, "/api/v3"):
		return slices.Concat(cloudVariables, serverVariables)
	case loopback || strings.EqualFold(runner.Host, api.Host):
		return slices.Concat(serverVariables, []string{"GITHUB_TOKEN"})
	}
	return serverVariables
}

// credentials fills in the token or the App, if there is one.
func (f *connectFlags) credentials(ctx context.Context, config *transport.Config) (err error) {
	id, key := cmp.Or(f.appID, os.Getenv("PRARCHIVE_APP_ID")), cmp.Or(f.appKey, os.Getenv("PRARCHIVE_APP_KEY"))
	if id != "" || key != "" {
		config.App, err = loadApp(id, key)
		return err
	}
	variables := tokenVariables(config.API)
	i := slices.IndexFunc(variables, func(name string) bool { return strings.TrimSpace(os.Getenv(name)) != "" })
	if i >= 0 {
		config.TokenFrom, config.Token = variables[i], strings.TrimSpace(os.Getenv(variables[i]))
	} else {
		config.TokenFrom, config.Token = variables[0], storedToken(ctx, config.API)
	}
	if !tokenShape.MatchString(config.Token) {
		return usagef("the token has a space, a line break or another stray character in it. Set %s to the token alone",
			config.TokenFrom)
	}
	return nil
}

// storedToken asks gh for the token that it keeps for the API's host.
func storedToken(ctx context.Context, api *url.URL) string {
	host := api.Host
	if isCloud(api) {
		host = strings.TrimPrefix(host, "api.")
	}
	return output(ctx, "gh", "auth", "token", "--hostname", host)
}

func hasToken(config transport.Config) bool { return config.Token != "" || config.App != nil }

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
// The program gets none of the token variables, because gh would hand back one that is not meant for the host.
func output(ctx context.Context, name string, arguments ...string) string {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	command := exec.CommandContext(ctx, name, arguments...)
	command.WaitDelay = time.Second
	command.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		variable, _, _ := strings.Cut(entry, "=")
		return slices.Contains(cloudVariables, variable) || slices.Contains(serverVariables, variable)
	})
	printed, err := command.Output()
	if err != nil {
		return ""
	}
	return strings.TrimSpace(string(printed))
}
