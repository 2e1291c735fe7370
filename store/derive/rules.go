package derive

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/pelletier/go-toml/v2"

	"github.com/prarchive/prarchive/store/model"
)

// ParseRules reads and checks a file of rules.
func ParseRules(text string) (rules model.Rules, err error) {
	err = toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(&rules)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return rules, fmt.Errorf("line %d: there is no rule %q", line, strings.Join(unknown.Errors[0].Key(), "."))
	}
	if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := fault.Position()
		return rules, fmt.Errorf("line %d: %w", line, fault)
	}
	if err != nil {
		return rules, err
	}
	byName := map[string]model.RepoRules{}
	for name, own := range rules.Repos {
		byName[strings.ToLower(name)] = own
		if strings.Count(name, "/") != 1 {
			return rules, fmt.Errorf("%q is no repository; write it as [repos.\"owner/name\"]", name)
		}
	}
	rules.Repos = byName
	return rules, checkRules(rules)
}

func checkRules(rules model.Rules) error {
	logins := slices.Concat(append(slices.Collect(maps.Values(rules.Teams)), rules.Bots, rules.People)...)
	for _, own := range append(slices.Collect(maps.Values(rules.Repos)), rules.RepoRules) {
		logins = append(logins, own.Approvers...)
		for _, o := range own.Owners {
			if o.Owner == "" || o.Path == "" || !doublestar.ValidatePattern(o.Path) {
				return fmt.Errorf("the owner %q of %q needs both a name and a path such as docs or src/**/*.go",
					o.Owner, o.Path)
			}
		}
		for _, pattern := range own.ApprovalPatterns {
			if pattern.MatchString("") {
				return fmt.Errorf("the approval pattern %q matches even an empty line", pattern)
			}
		}
	}
	i := slices.IndexFunc(logins, func(login string) bool { return login == "" || strings.ContainsAny(login, "@/, ") })
	if i >= 0 {
		return fmt.Errorf("%q is no login; write each by itself, without @", logins[i])
	}
	_, err := NewWeek(rules.Hours)
	return err
}

// Owners lists the owners of the files that a pull request changes.
func Owners(r *model.Record) (owners []string) {
	rules := r.Rules.For(r).Owners
	for _, file := range r.Pull.Files {
		for _, o := range slices.Backward(rules) {
			pattern := strings.Trim(o.Path, "/")
			if doublestar.MatchUnvalidated(pattern, file.Path) ||
				doublestar.MatchUnvalidated(pattern+"/**", file.Path) {
				owners = append(owners, o.Owner)
				break
			}
		}
	}
	slices.Sort(owners)
	return slices.Compact(owners)
}

// Bots lists the bots that have taken part in a pull request.
func Bots(r *model.Record) []string {
	accounts := map[model.Account]bool{r.Pull.Who(): true}
	for i := range r.Items {
		accounts[r.Items[i].Who()] = true
	}
	var logins []string
	for a := range accounts {
		if r.Rules.IsBot(a) {
			logins = append(logins, strings.ToLower(a.Login))
		}
	}
	slices.Sort(logins)
	return slices.Compact(logins)
}
