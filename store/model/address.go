package model

import (
	"cmp"
	"fmt"
	"strings"
)

// PublicHost is the GitHub that is meant wherever no source has named another.
const PublicHost = "github.com"

// Address gives that of a path on a GitHub. The host may be "".
func Address(host, path string) string { return "https://" + cmp.Or(host, PublicHost) + path }

// PullPath is where GitHub shows a pull request.
func (r Ref) PullPath() string { return fmt.Sprintf("/%s/pull/%d", r.Repo, r.Number) }

// PullURL gives the address of a pull request, or of one of its items if the anchor is not "".
func (r Ref) PullURL(host, anchor string) string {
	return strings.TrimSuffix(Address(host, r.PullPath()+"#"+anchor), "#")
}
