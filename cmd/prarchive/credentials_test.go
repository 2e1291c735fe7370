package main

import (
	"net/url"
	"strings"
	"testing"
)

// The test makes no request: it only asks which variables would be read.
func TestATokenGoesOnlyToTheKindOfHostThatItIsFor(t *testing.T) {
	const server, both = "https://ghe.example.com/api/v3", "GH_ENTERPRISE_TOKEN GITHUB_ENTERPRISE_TOKEN"
	for _, c := range []struct{ api, runner, want string }{
		{"https://api.github.com", "", "GH_TOKEN GITHUB_TOKEN"},
		{"https://api.corp.ghe.com", "https://api.github.com", "GH_TOKEN GITHUB_TOKEN"},
		{"https://api.github.com", server, "GH_TOKEN"},
		{server, "", both},
		{server, "https://api.github.com", both},
		{server, server, both + " GITHUB_TOKEN"},
		{"https://github.com.example.com", "", both},
		{"http://127.0.0.1:1/api/v3", "", both + " GITHUB_TOKEN"},
	} {
		t.Setenv("GITHUB_API_URL", c.runner)
		api, _ := url.Parse(c.api)
		if got := strings.Join(tokenVariables(api), " "); got != c.want {
			t.Errorf("%s, on a runner of %q: got %s, want %s", c.api, c.runner, got, c.want)
		}
	}
}

func TestGHHostNamesTheHostUnlessSomethingElseDoes(t *testing.T) {
	t.Setenv("GITHUB_SERVER_URL", "")
	for _, c := range []struct{ host, api, want string }{
		{"ghe.example.com", "", "https://ghe.example.com/api/v3"},
		{"corp.ghe.com", "", "https://api.corp.ghe.com"},
		{"ghe.example.com", "http://127.0.0.1:1", "http://127.0.0.1:1"},
	} {
		t.Setenv("GH_HOST", c.host)
		t.Setenv("GITHUB_API_URL", c.api)
		if api, _, err := new(connectFlags).addresses(); err != nil || api.String() != c.want {
			t.Errorf("%+v: got %v and %v", c, api, err)
		}
	}
}
