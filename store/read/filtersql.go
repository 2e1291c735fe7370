package read

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/model"
)

// A filter's SQL uses only the views and has its values written in, so that a report's query runs in any SQLite.

// Quote spells a text for SQL.
func Quote[T ~string](text T) string {
	return "'" + strings.ReplaceAll(model.CleanText(string(text)), "'", "''") + "'"
}

// condition joins those of the terms. For a term that it is to pass over, of gives "".
func (f Filter) condition(of func(qualifier, Term) string) string {
	var conditions []string
	for _, t := range f {
		q, _ := findQualifier(t.Key) // Add has checked the key.
		condition := of(q, t)
		switch {
		case condition == "":
		case t.Not:
			conditions = append(conditions, "("+condition+") IS NOT true")
		default:
			conditions = append(conditions, condition)
		}
	}
	return cmp.Or(strings.Join(conditions, " AND "), "true")
}

// Where is true of the chosen rows of prs, which the query must call p.
func (f Filter) Where() string {
	return f.condition(func(q qualifier, t Term) string { return q.where(t.Values) })
}

// InRepos is true of a row whose repo can have a chosen pull request.
func (f Filter) InRepos() string {
	return f.condition(func(_ qualifier, t Term) string {
		switch {
		case t.Key != repoKey:
			return ""
		case t.Not:
			return inRepos(withoutPulls(t.Values))
		}
		names := make([]string, len(t.Values))
		for i, name := range t.Values {
			names[i] = repoOf(name)
		}
		return inRepos(names)
	})
}

// inWholeRepos is true of a row whose repo is chosen as such, and not only for single pull requests.
func (f Filter) inWholeRepos() string {
	return f.condition(func(_ qualifier, t Term) string {
		if t.Key != repoKey {
			return ""
		}
		return inRepos(withoutPulls(t.Values))
	})
}

// Chosen is true of a row of any view whose repo and number name a chosen pull request.
func (f Filter) Chosen() string {
	if f.Where() == f.InRepos() {
		return f.InRepos()
	}
	return f.InRepos() + " AND (repo, number) IN (SELECT repo, number FROM prs AS p WHERE " + f.Where() + ")"
}

// ChosenCommits is Chosen for the rows of direct_pushes, which have no pull request, and so no labels and no state.
func (f Filter) ChosenCommits() string {
	return f.condition(func(q qualifier, t Term) string {
		if q.commit == nil {
			return "false"
		}
		return q.commit(t.Values)
	})
}

func repoOf(name string) string {
	repo, _, _ := strings.Cut(name, "#")
	return repo
}

func withoutPulls(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return repoOf(name) != name })
}

// inRepos takes owners, repositories and pull requests.
func inRepos(names []string) string {
	var owners, repos, pulls, conditions []string
	for _, name := range names {
		ref, isPull := model.ParseRef(name)
		switch {
		case isPull:
			pulls = append(pulls, fmt.Sprintf("(%s, %d)", Quote(ref.Repo), ref.Number))
		case strings.Contains(name, "/"):
			repos = append(repos, name)
		default:
			owners = append(owners, name)
		}
	}
	if len(repos) > 0 {
		conditions = append(conditions, among("repo")(repos))
	}
	if len(owners) > 0 {
		owned := among("substr(repo, 1, instr(repo, '/') - 1) COLLATE NOCASE")(owners)
		conditions = append(conditions, "repo IN (SELECT repo FROM repos WHERE "+owned+")")
	}
	if len(pulls) > 0 {
		conditions = append(conditions, "(repo, number) IN (VALUES "+strings.Join(pulls, ", ")+")")
	}
	return either(conditions)
}

func either(conditions []string) string {
	if len(conditions) == 1 {
		return conditions[0]
	}
	return "(" + cmp.Or(strings.Join(conditions, " OR "), "false") + ")"
}

// test gives a condition that is true if one of some values holds.
type test func(values []string) string

// among compares an expression with the values.
func among(expression string) test {
	return func(values []string) string {
		quoted := make([]string, len(values))
		for i, value := range values {
			quoted[i] = Quote(value)
		}
		return expression + " IN (" + strings.Join(quoted, ", ") + ")"
	}
}

// anyOf makes a test from one for a single value.
func anyOf(one func(value string) string) test {
	return func(values []string) string {
		conditions := make([]string, len(values))
		for i, value := range values {
			conditions[i] = "(" + one(value) + ")"
		}
		return either(conditions)
	}
}

// filling puts a value in the place of each question mark.
func filling(condition string) test {
	return anyOf(func(value string) string { return strings.ReplaceAll(condition, "?", Quote(value)) })
}

// having looks for a row of the pull request in another view.
func having(view string, row test) test {
	return func(values []string) string { return exists(view, row(values)) }
}

func exists(view, condition string) string {
	return "EXISTS (SELECT 1 FROM " + view + " WHERE repo = p.repo AND number = p.number AND " + condition + ")"
}

// own gives a column of the pull request's row in another view.
func own(view, column string) string {
	return "(SELECT " + column + " FROM " + view + " WHERE repo = p.repo AND number = p.number)"
}

// During is true if a time is in a period.
func During(at string, p model.Period) string {
	return at + " BETWEEN " + Quote(p.From()) + " AND " + Quote(p.To())
}

func during(at string) test {
	return anyOf(func(value string) string { return During(at, storedPeriod(value)) })
}

// OwnersLists is true of the gap of an owner's list of repositories, whose repo is owner/*, if that owner is chosen.
func (f Filter) OwnersLists() string {
	return f.condition(func(_ qualifier, t Term) string {
		if t.Key != repoKey {
			return ""
		}
		return among("substr(repo, 1, length(repo) - 2) COLLATE NOCASE")(t.Values)
	})
}
