package target

import (
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/prarchive/prarchive/store/model"
)

// Link is an address, absolute or not.
type Link struct {
	Host     string
	Fragment string
	parts    []string
	search   string
}

var wayback = regexp.MustCompile(`^(?:(?:https?:)?//web\.archive\.org)?/web/(\d{4,14})(?:[a-z]{2}_)?/(https?:)/+`)

// Original undoes what the Wayback Machine does to the addresses in a page that it serves.
func Original(address string) string { return wayback.ReplaceAllString(address, "$2//") }

// CapturedAt gives the time in an address of the Wayback Machine, or "".
func CapturedAt(address string) model.Time {
	if match := wayback.FindStringSubmatch(address); match != nil {
		if at, err := time.Parse("20060102150405", match[1]); err == nil {
			return model.TimeOf(at)
		}
	}
	return ""
}

// ParseLink gives the zero Link for what is no address.
func ParseLink(address string) Link {
	u, err := url.Parse(Original(strings.TrimSpace(address)))
	if err != nil {
		return Link{}
	}
	l := Link{
		Host: u.Host, Fragment: u.Fragment, parts: strings.FieldsFunc(u.Path, func(r rune) bool { return r == '/' }),
	}
	if u.RawQuery != "" {
		l.search = u.Query().Get("q")
	}
	return l
}

// Repo is the first two parts of the path, or "".
func (l Link) Repo() string {
	if len(l.parts) < 2 {
		return ""
	}
	return l.parts[0] + "/" + l.parts[1]
}

// under gives what follows /owner/repo/SECTION/ in the path.
func (l Link) under(sections ...string) []string {
	if len(l.parts) < 4 || !slices.Contains(sections, l.parts[2]) {
		return nil
	}
	return l.parts[3:]
}

func linkNumber(parts []string) int {
	if len(parts) == 0 {
		return 0
	}
	n, _ := strconv.ParseUint(parts[0], 10, 31)
	return int(n)
}

// Issue reads a link to a pull request or an issue itself.
func (l Link) Issue() (ref model.Ref, isPull, ok bool) {
	rest := l.under("pull", "issues")
	if len(rest) != 1 || linkNumber(rest) == 0 {
		return model.Ref{}, false, false
	}
	return model.Ref{Repo: l.Repo(), Number: linkNumber(rest)}, l.parts[2] == "pull", true
}

var wholeHash = regexp.MustCompile(`^[0-9a-f]{40}([0-9a-f]{24})?$`)

func hash(text string) string {
	if !wholeHash.MatchString(text) {
		return ""
	}
	return text
}

// Commit gives the hash in /commit/HASH, or "".
func (l Link) Commit() string {
	if rest := l.under("commit"); len(rest) == 1 {
		return hash(rest[0])
	}
	return ""
}

func (l Link) inPull(tabs ...string) string {
	if rest := l.under("pull"); len(rest) == 3 && slices.Contains(tabs, rest[1]) {
		return hash(rest[2])
	}
	return ""
}

// PullCommit gives the hash in /pull/N/commits/HASH, or "".
func (l Link) PullCommit() string { return l.inPull("commits", "changes") }

// Reviewed gives the hash in /pull/N/files/HASH, or "".
func (l Link) Reviewed() string { return l.inPull("files", "changes") }

// Compare gives the hashes in /compare/BEFORE..AFTER.
func (l Link) Compare() (before, after string, ok bool) {
	before, after, _ = strings.Cut(strings.Join(l.under("compare"), "/"), "..")
	before, after = hash(before), hash(strings.TrimPrefix(after, "."))
	return before, after, before != "" && after != ""
}

// Branch gives the name in /tree/NAME, or "".
func (l Link) Branch() string { return strings.Join(l.under("tree"), "/") }

// Milestone gives the number in /milestone/N, or 0.
func (l Link) Milestone() int { return linkNumber(l.under("milestone")) }

// IsMilestone also knows the older /milestones/TITLE.
func (l Link) IsMilestone() bool { return l.under("milestone", "milestones") != nil }

// IsLabel reports whether the link lists what has a label.
func (l Link) IsLabel() bool { return l.under("labels") != nil || strings.Contains(l.search, "label:") }

// Account reads a link to a user, an app or a team, given the link's text.
func (l Link) Account(text string) (model.Account, bool) {
	p := l.parts
	switch {
	case text == "Copilot" && len(p) <= 2:
		return model.NewAccount(text, 0, "bot"), true
	case len(p) == 1:
		return model.NewAccount(p[0], 0, ""), true
	case len(p) == 2 && (p[0] == "apps" || p[0] == "marketplace" || p[0] == "github-apps"):
		return model.NewAccount(p[1], 0, "bot"), true
	case len(p) == 4 && p[0] == "orgs" && p[2] == "teams":
		return model.Account{Login: p[1] + "/" + p[3], Type: model.Team}, true
	case strings.Contains(l.search, "assignee:"):
		return model.NewAccount(text, 0, ""), text != ""
	}
	return model.Account{}, false
}
