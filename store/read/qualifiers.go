package read

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/prarchive/prarchive/store/model"
)

// qualifier is one way of choosing pull requests.
type qualifier struct {
	key     string
	aliases []string
	// choices are the values that it takes, unless it takes any.
	choices []string
	// parse checks a value and gives its usual spelling. It may be nil.
	parse func(typed string) (string, error)
	// where is about the row p of prs. It is nil if the qualifier narrows nothing.
	where test
	// commit is about a row of branch_commits. It is nil if no commit can match.
	commit test
	single bool // a pull request has one such value at most
	dated  bool // its values are periods
}

const repoKey, activeKey, landedKey = "repo", "active", "landed"

// These are about the row p of prs. Lists show them too.
var (
	checksOf = `iif(landed_how IS NULL,
		CASE checks_state WHEN 'error' THEN 'failure' WHEN 'expected' THEN 'pending' ELSE checks_state END, ` +
		own("merges", "checks_at_merge") + `)`
	forcePushedLate = own("pr_metrics", "late_force_pushes") + " > 0"
	// An imported fragment can lack its author, and then it lacks the time of its opening too.
	authorDeleted = `(author = 'ghost' OR author IS NULL AND created_at IS NOT NULL)`
)

var qualifiers = []qualifier{
	{
		key: repoKey, aliases: []string{"org", "owner", "user"}, parse: parseRepo, single: true, where: inRepos,
		commit: func(names []string) string { return inRepos(withoutPulls(names)) },
	},
	{key: "number", parse: parseNumber, single: true, where: among("number")},
	choosing("is", map[string]string{
		"pr":           "true",
		"open":         "state = 'open' AND gone_at IS NULL",
		"closed":       "state IN ('closed', 'merged')",
		"merged":       "state = 'merged'",
		"unmerged":     "state <> 'merged'",
		"draft":        "draft",
		"landed":       "landed_how IS NOT NULL",
		"reverted":     "reverted",
		"backport":     exists("backports", "true"),
		"force-pushed": forcePushedLate,
		"gone":         "gone_at IS NOT NULL",
	}, "state", "type"),
	choosing("draft", map[string]string{"true": "draft", "false": "NOT draft"}),
	choosing("no", map[string]string{
		"label":     "NOT " + exists("pr_labels", "true"),
		"assignee":  "NOT " + exists("pr_assignees", "true"),
		"milestone": "milestone IS NULL",
	}),

	{
		key: "author", parse: parseLogin, single: true, where: anyOf(byAuthor),
		commit: func(names []string) string {
			return either([]string{among("author_name COLLATE NOCASE")(names), among("actor COLLATE NOCASE")(names)})
		},
	},
	{key: "author-kind", single: true, choices: []string{"person", "bot", "agent"}, where: among("author_kind")},
	{key: "assignee", parse: parseLogin, where: having("pr_assignees", among("assignee"))},
	{key: "review-requested", parse: parseLogin, where: having("pr_review_requests", among("reviewer"))},
	{key: "reviewed-by", parse: parseLogin, where: having("reviews", among("author"))},
	{key: "approved-by", parse: parseLogin, where: having("approvals", among("approver"))},

	{key: "label", where: having("pr_labels", among("label COLLATE NOCASE"))},
	{key: "milestone", single: true, where: among("milestone COLLATE NOCASE")},
	{key: "base", single: true, where: among("base_ref"), commit: among("branch")},
	{key: "head", single: true, where: among("head_ref")},
	{
		key:   "path",
		where: having("pr_files", filling("path = ? OR path GLOB ? OR instr(path, rtrim(?, '/') || '/') = 1")),
	},
	{key: "release", single: true, where: among("released_in"), commit: among("released_in")},

	{
		key: "verdict", single: true, where: among("landed_verdict"), commit: among("'unapproved'"),
		choices: []string{"approved", "self_approved", "outsiders_only", "changed_after_approval", "unapproved",
			"unknown"},
	},
	{
		key: "checks", aliases: []string{"status"}, single: true, where: among("coalesce(" + checksOf + ", 'none')"),
		choices: []string{"success", "failure", "pending", "none"},
	},
	{
		key: "landing", single: true, choices: []string{"any", "merged", "commit", "patch", "none"},
		where: filling("coalesce(landed_how, 'none') = ? OR ? = 'any' AND landed_how IS NOT NULL"),
	},

	{key: "created", dated: true, where: during("created_at")},
	{key: "updated", dated: true, where: during("updated_at")},
	{key: "closed", dated: true, where: during("closed_at")},
	{key: "merged", dated: true, where: during("merged_at")},
	{key: landedKey, dated: true, where: during("landed_at"), commit: during("occurred_at")},
	{key: activeKey, dated: true, where: anyOf(openDuring), commit: during("occurred_at")},

	// The addresses that people paste from GitHub often have an order.
	{key: "sort"},
}

// choosing makes a qualifier that has a condition for each of its values.
func choosing(key string, conditions map[string]string, aliases ...string) qualifier {
	return qualifier{
		key: key, aliases: aliases, choices: slices.Sorted(maps.Keys(conditions)),
		where: anyOf(func(value string) string { return conditions[value] }),
	}
}

// QualifierKeys lists the qualifiers.
func QualifierKeys() (keys []string) {
	for _, q := range qualifiers {
		keys = append(keys, q.key)
	}
	return keys
}

// Choices lists the values that a qualifier takes, or gives nil if it takes any.
func Choices(key string) []string {
	q, _ := findQualifier(key) // One that does not exist has none.
	return q.choices
}

func findQualifier(name string) (qualifier, error) {
	name = strings.ToLower(name)
	for _, q := range qualifiers {
		if q.key == name || slices.Contains(q.aliases, name) {
			return q, nil
		}
	}
	return qualifier{}, unknownQualifier(name)
}

type unknownQualifier string

func (name unknownQualifier) Error() string {
	return fmt.Sprintf("there is no qualifier %s. These exist: %s.", string(name), strings.Join(QualifierKeys(), ", "))
}

func (q qualifier) parseValue(typed string) (string, error) {
	switch {
	case strings.TrimSpace(typed) == "":
		return "", errors.New("give it a value, or leave it out")
	case q.dated:
		return parsePeriod(typed)
	case q.parse != nil:
		return q.parse(typed)
	case q.choices == nil:
		return typed, nil
	case slices.Contains(q.choices, strings.ToLower(typed)):
		return strings.ToLower(typed), nil
	}
	return "", errors.New("choose one of " + strings.Join(q.choices, ", "))
}

var repoSpelling = regexp.MustCompile(`^[\w.-]+(/[\w.-]+(~-?\d+)?(#[1-9]\d{0,8})?)?$`)

func parseRepo(typed string) (string, error) {
	if !repoSpelling.MatchString(typed) {
		return "", errors.New("write an owner, or owner/repo")
	}
	return typed, nil
}

func parseNumber(typed string) (string, error) {
	number, err := strconv.ParseUint(strings.TrimPrefix(typed, "#"), 10, 31)
	if err != nil {
		return "", errors.New("write a number")
	}
	return strconv.FormatUint(number, 10), nil
}

func parseLogin(typed string) (string, error) {
	if typed == "@me" {
		return "", errors.New("the archive does not know who you are, so write your login")
	}
	if app, ok := strings.CutPrefix(typed, "app/"); ok {
		return app + "[bot]", nil
	}
	return strings.TrimPrefix(typed, "@"), nil
}

// byAuthor takes ghost for any deleted account, and also finds one by the login that it had.
func byAuthor(login string) string {
	if strings.EqualFold(login, "ghost") {
		return authorDeleted
	}
	return fmt.Sprintf("author = %[1]s OR coalesce(author, 'ghost') = 'ghost' AND former_author = %[1]s", Quote(login))
}

func openDuring(value string) string {
	p := storedPeriod(value)
	return fmt.Sprintf("coalesce(closed_at, %[1]s) >= %[1]s AND coalesce(created_at, %[2]s) <= %[2]s",
		Quote(p.From()), Quote(p.To()))
}

var comparison = regexp.MustCompile(`(?s)^([<>]=?)?(.*)$`)

// parsePeriod reads GitHub's forms: DATE, >DATE, >=DATE, <DATE, <=DATE and FIRST..LAST, in which * is an open end.
func parsePeriod(typed string) (string, error) {
	moment := func(text string) (model.Period, error) {
		if text == "*" {
			return model.Period{}, nil
		}
		return model.ParseMoment(text, time.Now())
	}
	if first, last, isRange := strings.Cut(typed, ".."); isRange {
		from, err := moment(first)
		if err != nil {
			return "", err
		}
		to, err := moment(last)
		p := model.Period{Since: from.Since, Until: to.Until}
		return spellPeriod(p), cmp.Or(err, p.Check())
	}
	match := comparison.FindStringSubmatch(typed)
	p, err := model.ParseMoment(match[2], time.Now())
	if err != nil {
		return "", err
	}
	switch match[1] {
	case ">":
		p = model.Period{Since: p.Until.Add(time.Second)}
	case ">=":
		p.Until = ""
	case "<":
		p = model.Period{Until: p.Since.Add(-time.Second)}
	case "<=":
		p.Since = ""
	default:
		if _, _, isDate := model.ParsePeriod(typed); !isDate {
			return "", fmt.Errorf("for the time since then, write >%s", typed)
		}
	}
	return spellPeriod(p), nil
}

func spellPeriod(p model.Period) string {
	return string(cmp.Or(p.Since, "*") + ".." + cmp.Or(p.Until, "*"))
}

// storedPeriod undoes spellPeriod.
func storedPeriod(value string) model.Period {
	since, until, _ := strings.Cut(strings.ReplaceAll(value, "*", ""), "..")
	return model.Period{Since: model.Time(since), Until: model.Time(until)}
}
