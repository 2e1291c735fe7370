// Package issue keeps the issues that pull requests close.
package issue

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/prarchive/prarchive/store/derive"
	"github.com/prarchive/prarchive/store/model"
)

// closingWords has GitHub's keywords, each with the one issue that follows it. The first group is a denial before it.
var closingWords = regexp.MustCompile(`(?i)(\b(?:not|never|partially|partly) |n['’]t )?` +
	`\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?)[*_]*:?[*_]*[ \t]+(?:\[[^\]\n]*\]\(|<)?` +
	`(?:https?://([\w.:-]+)/([\w.-]+/[\w.-]+)/issues/|([\w.-]+/[\w.-]+)?#|GH-)([1-9]\d{0,8})\b`)

// folded is where a dependency bump quotes the changelog of another project.
var folded = regexp.MustCompile(`(?is)<details.*(?:</details>|$)`)

// mostClosed bounds what one description can make a sync ask for.
const mostClosed = 100

// ClosedBy lists the issues that GitHub has linked to a pull request, and then those that only its description names.
func ClosedBy(r *model.Record) (all []model.Closing) {
	add := func(ref model.Ref, how string) {
		if ref.Repo == "" || r.HasName(ref.Repo) {
			ref.Repo = r.Repo.Name
		}
		if ref != r.Ref() && !slices.ContainsFunc(all, func(c model.Closing) bool { return Same(c.Ref, ref) }) {
			all = append(all, model.Closing{Ref: ref, How: how})
		}
	}
	for _, ref := range r.Pull.Closes {
		add(ref, model.ClosingLinked)
	}
	lower := strings.ToLower(r.Pull.Body)
	if !strings.Contains(lower, "fix") && !strings.Contains(lower, "close") && !strings.Contains(lower, "resolve") {
		return all
	}
	for _, m := range closingWords.FindAllStringSubmatch(folded.ReplaceAllString(derive.Said(r.Pull.Body), ""),
		mostClosed) {
		denial, host := m[1], strings.TrimPrefix(m[2], "www.")
		number, _ := strconv.Atoi(m[5]) // The pattern allows at most nine digits.
		if denial == "" && (host == "" || strings.EqualFold(host, cmp.Or(r.Repo.Host, model.PublicHost))) {
			add(model.Ref{Repo: m[3] + m[4], Number: number}, model.ClosingWords)
		}
	}
	return all
}

// Same reports whether two names are of the same issue.
func Same(a, b model.Ref) bool { return a.Number == b.Number && strings.EqualFold(a.Repo, b.Repo) }
