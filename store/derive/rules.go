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
	logins := slices.Concat(slices.Collect(maps.Values(rules.Teams))...)
	for _, own := range append(slices.Collect(maps.Values(rules.Repos)), rules.RepoRules) {
		logins = slices.Concat(logins, own.Bots, own.People, own.Approvers)
		if _, err := NewWeek(own.Hours); err != nil {
			return err
		}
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
	return nil
}

// RulesText spells the rules of some repositories, and teams, so that they can follow the text of other rules.
func RulesText(repos map[string]model.RepoRules, teams map[string][]string) (string, error) {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(repos)) {
		// A table that the text before may have begun must not be begun again, so each is written under its whole name.
		fmt.Fprintf(&text, "\n[repos.%q]\n", name)
		if err := toml.NewEncoder(&text).SetTablesInline(true).Encode(repos[name]); err != nil {
			return "", err
		}
	}
	if len(teams) == 0 {
		return text.String(), nil
	}
	text.WriteString("\n[teams]\n")
	err := toml.NewEncoder(&text).Encode(teams)
	return text.String(), err
}

// Owners lists the owners of the files that a pull request changes.
func Owners(r *model.Record) (owners []string) {
	rules := r.Rules.Owners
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
