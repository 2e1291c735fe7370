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

// ItemPath leads to one of its items, or with no anchor to the pull request itself.
func (r Ref) ItemPath(anchor string) string { return strings.TrimSuffix(r.PullPath()+"#"+anchor, "#") }

// PullURL gives the address of ItemPath.
func (r Ref) PullURL(host, anchor string) string { return Address(host, r.ItemPath(anchor)) }

// CommitURL gives the address of a commit.
func CommitURL(host, repo, sha string) string { return Address(host, "/"+repo+"/commit/"+sha) }
