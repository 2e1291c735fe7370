// Package backport finds the changes that have landed on one branch and are brought to another.
//
// ClaimsOf reads what one pull request says about that. Refresh looks all claims up, and adds what the branches show.
package backport

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/prarchive/prarchive/store/derive"
	"github.com/prarchive/prarchive/store/model"
)

// Evidence is what a link rests on.
type Evidence string

// The kinds of evidence.
const (
	Title       Evidence = "title"
	Description Evidence = "description"
	Branch      Evidence = "branch"
	Commit      Evidence = "commit"
	Patch       Evidence = "patch"
)

// Claim names an original by its number, by a commit, or by its title.
type Claim struct {
	Evidence Evidence  `json:"evidence"`
	Ref      model.Ref `json:"ref,omitzero"`
	SHA      string    `json:"sha,omitzero"`
	Title    string    `json:"title,omitzero"`
}

const (
	ref  = `(?:https?://[\w.:-]+/([\w.-]+/[\w.-]+)/pull/|([\w.-]+/[\w.-]+)?#|GH-)(\d{1,9})\b`
	verb = `(?:back-?port|cherry[- ]?pick)(?:s|ed|ing)?`
	// object comes between the verb and what it is said of.
	object = verb + `:?(?: to \S+)?(?: of| from| for)?:? (?:parts? of |the )?(?:PRs? |pull requests? |commits? )?`
	and    = `(?:,? and |,? & |, ?| )?`
	refs   = `((?:\(?` + ref + `\)?` + and + `)+)`
	// A sentence counts only if it starts with the verb, or says that this pull request is one.
	opening = `(?im)(?:^[-*# \t]*|[.!] )(?:this (?:PR |pull request )?(?:is )?)?(?:an? )?` +
		`(?:(?:automated|automatic|manual|partial|clean|straight|simple|direct|na[iï]ve) )?`
)

var (
	reference = regexp.MustCompile(`(?i)` + ref)
	anyHash   = regexp.MustCompile(`\b[0-9a-f]{7,64}\b`)
	inTitle   = regexp.MustCompile(`(?i)\b` + object + refs)
	sentence  = regexp.MustCompile(opening + object + refs)
	ofHashes  = regexp.MustCompile(opening + object + `((?:(?:https?://\S+/commit/|\x60)?[0-9a-f]{7,64}\b\x60?` + and +
		`)+)`)
	listHead = regexp.MustCompile(`(?i)^[#*\s]*(?:this (?:PR |pull request )?(?:will )?)?` + verb +
		`(?: of)?(?: the following\b[^#]*)?[*:\s]*$`)
	listItem = regexp.MustCompile(`^\s*(?:[-*+]|\d+\.) `)
	// mark is how a title says which branch it is for, as in "[Backport 1.x] ", "[3.12] " and " (release-2 backport)".
	mark = regexp.MustCompile(`(?i)^\[[^\]]*(?:` + verb + `|release|stable|\d\.[\dx])[^\]]*\]:?\s*|` +
		`^(?:` + verb + `(?:\([^)]*\)| to \S+)?|v?\d+\.[\dx.]+):\s+|\s*[(\[][^()\[\]]*` + verb + `[^()\[\]]*[)\]]$`)
	squashed = regexp.MustCompile(`\s*\(` + ref + `\)$`)
	inBranch = regexp.MustCompile(`(?i)^(?:.*/)?(?:automated-|auto-)?(?:backport|cherry-?pick|bp)(?:-of)?[-/_]` +
		`(?:(?:.*[-/])?pr-?|#)?(\d{1,9})(?:$|[-_/][a-z#]|[-_/]\d+\.)`)
	trailer = regexp.MustCompile(`(?im)^\s*(?:\(cherry[- ]picked from(?: commit)? |Rebased-From: )([0-9a-f]{7,64})\b`)
	pulled  = regexp.MustCompile(`(?im)^Github-Pull: ` + ref)
)

func refIn(groups []string) model.Ref {
	number, _ := strconv.Atoi(groups[2]) // The pattern allows at most nine digits.
	return model.Ref{Repo: groups[0] + groups[1], Number: number}
}

func refsIn(text string, evidence Evidence) (claims []Claim) {
	for _, m := range reference.FindAllStringSubmatch(text, -1) {
		claims = append(claims, Claim{Evidence: evidence, Ref: refIn(m[1:])})
	}
	return claims
}

// ClaimsOf reads a record. A Ref with no repository is in the record's own.
func ClaimsOf(r *model.Record) []Claim {
	claims := slices.Concat(readTitle(r.Pull.Title), readDescription(r.Pull.Body))
	if m := inBranch.FindStringSubmatch(r.Pull.HeadRef); m != nil {
		claims = append(claims, Claim{Evidence: Branch, Ref: refIn([]string{"", "", m[1]})})
	}
	for it := range r.Standing(model.Committed) {
		claims = append(claims, readMessage(it.Body)...)
	}
	return claims
}

func readTitle(title string) []Claim {
	// The revert of a backport quotes that one's title.
	if strings.HasPrefix(title, `Revert "`) && strings.HasSuffix(title, `"`) {
		return nil
	}
	plain := mark.ReplaceAllString(title, "")
	if m := inTitle.FindStringSubmatch(title); m != nil && !strings.Contains(plain, `"`+m[0]) {
		return refsIn(m[1], Title)
	}
	m := squashed.FindStringSubmatch(plain)
	switch {
	case m != nil && plain != title:
		return []Claim{{Evidence: Title, Ref: refIn(m[1:])}}
	// With no mark, the number is as likely that of a related change, so the title has to be that one's too.
	case m != nil:
		return []Claim{{Evidence: Title, Ref: refIn(m[1:]), Title: strings.TrimSuffix(plain, m[0])}}
	case plain == title:
		return nil
	}
	return []Claim{{Evidence: Title, Title: plain}}
}

func readDescription(body string) (claims []Claim) {
	if lower := strings.ToLower(body); !strings.Contains(lower, "back") && !strings.Contains(lower, "cherry") {
		return nil
	}
	said := derive.Said(body)
	for _, m := range sentence.FindAllStringSubmatch(said, -1) {
		claims = append(claims, refsIn(m[1], Description)...)
	}
	for _, m := range slices.Concat(trailer.FindAllStringSubmatch(said, -1), ofHashes.FindAllStringSubmatch(said, -1)) {
		for _, hash := range anyHash.FindAllString(m[1], -1) {
			claims = append(claims, Claim{Evidence: Description, SHA: hash})
		}
	}
	inList := false
	for line := range strings.Lines(said) {
		switch {
		case inList && listItem.MatchString(line):
			// The rest of the line is often the original's title, which can name others.
			found := refsIn(line, Description)
			claims = append(claims, found[:min(len(found), 1)]...)
		case strings.TrimSpace(line) != "":
			inList = listHead.MatchString(line)
		}
	}
	return claims
}

func readMessage(message string) (claims []Claim) {
	if !strings.Contains(message, "picked from") && !strings.Contains(message, "-From: ") &&
		!strings.Contains(message, "-Pull: ") {
		return nil
	}
	for _, m := range trailer.FindAllStringSubmatch(message, -1) {
		claims = append(claims, Claim{Evidence: Commit, SHA: m[1]})
	}
	for _, m := range pulled.FindAllStringSubmatch(message, -1) {
		claims = append(claims, Claim{Evidence: Commit, Ref: refIn(m[1:])})
	}
	return claims
}
