// Package target reads the names of owners, repositories and pull requests as people type and paste them, and tells
// what one of GitHub's links points to.
package target

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/prarchive/prarchive/store/model"
)

// Target is an owner, narrowed by Repo and then by Number.
type Target struct {
	Host   string // "" unless the text named one
	Owner  string
	Repo   string
	Number int
	Anchor string // what followed # in a URL, such as issuecomment-1
}

var (
	scpLike   = regexp.MustCompile(`^(?:[\w.-]+@([\w.-]+)|([\w-]+\.[\w.-]+)):(?:/)?([^\d/].*|\d+[^\d/].*)$`)
	ownerName = regexp.MustCompile(`^\w[\w-]*$`)
	repoName  = regexp.MustCompile(`^[\w.-]+(~-?\d+)?$`)
)

// Parse reads owner, owner/repo, owner/repo#N, a git remote, or any GitHub URL of these.
func Parse(text string) (Target, error) {
	var t Target
	rest := t.cutHost(trim(text))
	rest, fragment, _ := strings.Cut(rest, "#")
	rest, _, _ = strings.Cut(rest, "?")
	parts := t.cutPrefixes(strings.FieldsFunc(rest, func(r rune) bool { return r == '/' }))
	ok := len(parts) > 0 && t.setPath(parts) && t.setFragment(fragment)
	if !ok {
		return Target{}, fmt.Errorf("cannot read %q as a target. "+
			"Write owner, owner/repo, owner/repo#123, or a GitHub URL of one of these", redact(text))
	}
	return t, nil
}

var credentials = regexp.MustCompile(`//[^/]*@`)

func redact(text string) string { return credentials.ReplaceAllString(text, "//") }

func (t *Target) cutHost(text string) (rest string) {
	first, _, _ := strings.Cut(text, "/")
	if match := scpLike.FindStringSubmatch(text); match != nil {
		t.Host, rest = match[1]+match[2], match[3]
	} else if strings.Contains(text, "://") || strings.Contains(first, ".") && !strings.Contains(first, "#") {
		if !strings.Contains(text, "://") {
			text = "https://" + text
		}
		u, err := url.Parse(text)
		if err != nil {
			return ""
		}
		t.Host, rest = u.Host, u.Path+"#"+u.Fragment
		if !strings.HasPrefix(u.Scheme, "http") {
			t.Host = u.Hostname()
		}
	} else {
		return text
	}
	t.Host = strings.ToLower(t.Host)
	for _, alias := range []string{"www.", "ssh.", "api."} {
		if t.Host == alias+model.PublicHost {
			t.Host = model.PublicHost
		}
	}
	return rest
}

// cutPrefixes drops what comes before the owner in the URL of an organisation or of the API.
func (t *Target) cutPrefixes(parts []string) []string {
	if len(parts) > 2 && parts[0] == "api" && parts[1] == "v3" {
		parts = parts[2:]
	}
	switch {
	case t.Host == "" || len(parts) < 2:
	case parts[0] == "orgs" || parts[0] == "users":
		return parts[1:2]
	case parts[0] == "repos":
		return parts[1:]
	}
	return parts
}

func (t *Target) setPath(parts []string) bool {
	t.Owner = strings.TrimPrefix(parts[0], "@")
	if len(parts) == 1 {
		return ownerName.MatchString(t.Owner)
	}
	t.Repo = parts[1]
	if n := len(t.Repo) - len(".git"); n > 0 && strings.EqualFold(t.Repo[n:], ".git") {
		t.Repo = t.Repo[:n]
	}
	if len(parts) > 3 && slices.Contains([]string{"pull", "pulls", "issues"}, strings.ToLower(parts[2])) {
		digits, _, _ := strings.Cut(parts[3], ".") // 12.diff and 12.patch
		t.Number = number(digits)
		if t.Number == 0 && strings.EqualFold(parts[2], "pull") {
			return false
		}
	}
	if t.Host == "" && len(parts) > 2 && t.Number == 0 {
		return false
	}
	return ownerName.MatchString(t.Owner) && repoName.MatchString(t.Repo) && strings.Trim(t.Repo, ".") != ""
}

func (t *Target) setFragment(fragment string) bool {
	if t.Number != 0 || fragment == "" {
		t.Anchor = fragment
		return true
	}
	digits, anchor, _ := strings.Cut(fragment, "#")
	t.Number = number(digits)
	if t.Number == 0 {
		return t.Host != "" // such as #readme
	}
	t.Anchor = anchor
	return t.Repo != ""
}

func number(digits string) int {
	n, err := strconv.ParseUint(digits, 10, 31)
	if err != nil {
		return 0
	}
	return int(n)
}

// RepoName is owner/repo.
func (t Target) RepoName() string { return t.Owner + "/" + t.Repo }

// Ref names the pull request.
func (t Target) Ref() model.Ref { return model.Ref{Repo: t.RepoName(), Number: t.Number} }

func (t Target) String() string {
	switch {
	case t.Number != 0:
		return t.Ref().String()
	case t.Repo != "":
		return t.RepoName()
	}
	return t.Owner
}

// ParsePull reads the name of a pull request. A number alone gives a Ref with no repository.
func ParsePull(text string) (model.Ref, bool) {
	if n, err := strconv.Atoi(strings.TrimPrefix(strings.TrimSpace(text), "#")); err == nil {
		return model.Ref{Number: n}, n > 0
	}
	t, err := Parse(text)
	return t.Ref(), err == nil && t.Number != 0
}
