package read

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/rows"
)

// Filter chooses pull requests. Each of its terms must hold, so the zero Filter chooses all.
// Flags, web forms and GitHub's qualifiers all make one, through Add.
type Filter []Term

// Term holds if one of its values does, or with Not if none does.
type Term struct {
	Key    string // that of one of the qualifiers
	Values []string
	Not    bool
}

// mostValues keeps the SQL within SQLite's limit on the depth of an expression.
const mostValues = 100

// Add narrows the filter to the pull requests that match one of the values. With no value it does nothing.
// A key that starts with a minus excludes them instead.
func (f *Filter) Add(key string, values ...string) error {
	name, not := strings.CutPrefix(key, "-")
	q, err := findQualifier(name)
	if err != nil || len(values) == 0 {
		return err
	}
	if len(*f) >= mostValues || len(values) > mostValues && q.key != repoKey {
		return fmt.Errorf("a filter can have %d parts, with as many values each. Use `prarchive query` for more",
			mostValues)
	}
	term := Term{Key: q.key, Not: not}
	for _, typed := range values {
		value, err := q.parseValue(typed)
		if err != nil {
			return fmt.Errorf("%s cannot be %q: %w", name, typed, err)
		}
		term.Values = append(term.Values, value)
	}
	if q.where == nil {
		return nil
	}
	*f = append(slices.Clip(*f), term)
	// A pull request can be open in two periods that do not meet, but it has each of its dates only once.
	if q.dated && q.key != activeKey {
		if err := f.period(q.key).Check(); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// AddPeriod is Add for a qualifier that takes dates.
func (f *Filter) AddPeriod(key string, p model.Period) error { return f.Add(key, spellPeriod(p)) }

// period gives the period that the terms of a key leave.
func (f Filter) period(key string) (p model.Period) {
	for _, t := range f {
		if t.Key == key && !t.Not && len(t.Values) == 1 {
			p = p.Overlap(storedPeriod(t.Values[0]))
		}
	}
	return p
}

var (
	searchToken   = regexp.MustCompile(`(?:"[^"]*"|\S)+`)
	qualifierHead = regexp.MustCompile(`(?s)^(-?)([A-Za-z][A-Za-z_-]+):(.+)$`)
	listedValue   = regexp.MustCompile(`"([^"]*)"|([^,]+)`)
)

// AddQualifiers adds those of a text as GitHub's search takes them, such as is:merged -label:bug, and gives the rest.
func (f *Filter) AddQualifiers(text string) (rest string, err error) {
	var words []string
	var terms []Term
	for _, token := range searchToken.FindAllString(plainMarks.Replace(text), -1) {
		match := qualifierHead.FindStringSubmatch(token)
		if match == nil {
			words = append(words, token)
			continue
		}
		q, err := findQualifier(match[2])
		switch {
		// An address, a name in C++ and a path on Windows are words.
		case err != nil && strings.ContainsAny(match[3][:1], `:/\`), strings.HasPrefix(match[3], ":"):
			words = append(words, token)
		case err != nil:
			return "", fmt.Errorf("%w To search for %s as words, put it in double quotes", err, token)
		default:
			terms = joinTerm(terms, q, Term{q.key, listedValues(match[3]), match[1] != ""})
		}
	}
	for _, t := range terms {
		if err := f.Add(t.signedKey(), t.Values...); err != nil {
			return "", err
		}
	}
	return strings.Join(words, " "), nil
}

// listedValues splits at the commas outside quotes. It gives at least one value.
func listedValues(text string) (values []string) {
	for _, match := range listedValue.FindAllStringSubmatch(text, -1) {
		values = append(values, match[1]+match[2])
	}
	if len(values) == 0 {
		return []string{""}
	}
	return values
}

// joinTerm follows GitHub: a pull request has only one author, so author:a author:b means either.
func joinTerm(terms []Term, q qualifier, t Term) []Term {
	i := slices.IndexFunc(terms, func(other Term) bool { return other.Key == t.Key && !other.Not })
	if i < 0 || t.Not || !q.single {
		return append(terms, t)
	}
	terms[i].Values = append(terms[i].Values, t.Values...)
	return terms
}

// AddOnlyQualifiers is AddQualifiers for a place that does not search texts.
func (f *Filter) AddOnlyQualifiers(text string) error {
	rest, err := f.AddQualifiers(text)
	if err == nil && rest != "" {
		return fmt.Errorf(`%q is no qualifier. Write such as is:merged or label:"help wanted"`, rest)
	}
	return err
}

func (t Term) signedKey() string {
	if t.Not {
		return "-" + t.Key
	}
	return t.Key
}

// String spells the filter as qualifiers.
func (f Filter) String() string {
	parts := make([]string, len(f))
	for i, t := range f {
		values := slices.Clone(t.Values)
		for j, value := range values {
			if strings.ContainsAny(value, " ,") {
				values[j] = `"` + value + `"`
			}
		}
		parts[i] = t.signedKey() + ":" + strings.Join(values, ",")
	}
	return strings.Join(parts, " ")
}

// BesidesRepos gives the terms that name no owner, repository or pull request.
func (f Filter) BesidesRepos() Filter { return f.without(repoKey) }

func (f Filter) without(keys ...string) Filter {
	return slices.DeleteFunc(slices.Clone(f), func(t Term) bool { return slices.Contains(keys, t.Key) })
}

// Named lists the owners, repositories and pull requests that the filter keeps to.
func (f Filter) Named() (names []string) {
	for _, t := range f {
		if t.Key == repoKey && !t.Not {
			names = append(names, t.Values...)
		}
	}
	return names
}

// oneRepo gives the repository that the filter keeps to, or "" if there can be several.
func (f Filter) oneRepo() string {
	for _, t := range f {
		if t.Key == repoKey && !t.Not && len(t.Values) == 1 && strings.Contains(t.Values[0], "/") {
			return repoOf(t.Values[0])
		}
	}
	return ""
}

// Resolve gives the filter with each repository under its current name. It refuses a name that the archive lacks.
func (a *Archive) Resolve(ctx context.Context, f Filter) (Filter, error) {
	return store.Ask(ctx, a.Reader, f.resolve)
}

func (f Filter) resolve(c *db.Conn) (_ Filter, err error) {
	resolved := slices.Clone(f)
	for i, t := range f {
		if t.Key != repoKey {
			continue
		}
		resolved[i].Values = make([]string, len(t.Values))
		for j, name := range t.Values {
			if resolved[i].Values[j], err = currentName(c, name); err != nil {
				return nil, err
			}
		}
	}
	return resolved, nil
}

func currentName(c *db.Conn, name string) (string, error) {
	if ref, ok := model.ParseRef(name); ok {
		stored, err := rows.Require(c, ref)
		if err != nil {
			return "", err
		}
		return stored.Record.Ref().String(), nil
	}
	if strings.Contains(name, "/") {
		repo, err := rows.RequireRepo(c, name)
		return repo.Name, err
	}
	var found bool
	if err := c.Get(`SELECT true FROM repos WHERE `+inRepos([]string{name}), nil, &found); err != nil || found {
		return name, err
	}
	return "", fmt.Errorf("%s's repositories are %w. `prarchive status` lists what is", name, db.ErrNotFound)
}

// picksPulls reports whether the filter can leave out a pull request of a repository that it chooses whole.
func (f Filter) picksPulls() bool {
	return slices.ContainsFunc(f, func(t Term) bool {
		return t.Key != repoKey || t.Not && len(withoutPulls(t.Values)) < len(t.Values)
	})
}

// Asks reports whether a qualifier chooses pull requests by some value, or with no value by any.
func (f Filter) Asks(key string, value ...string) bool {
	return slices.ContainsFunc(f, func(t Term) bool {
		return t.Key == key && !t.Not && (value == nil || slices.Contains(t.Values, value[0]))
	})
}

// OnlyRepos gives the rest of what BesidesRepos does.
func (f Filter) OnlyRepos() Filter {
	return slices.DeleteFunc(slices.Clone(f), func(t Term) bool { return t.Key != repoKey })
}

// Exclude leaves out the pull requests that Add would choose.
func (f *Filter) Exclude(key string, values ...string) error {
	var chosen Filter
	err := chosen.Add(key, values...)
	for _, t := range chosen {
		t.Not = true
		*f = append(*f, t)
	}
	return err
}
