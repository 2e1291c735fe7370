// Package rules reads a project's rules from TOML, keeps them in the archive, and applies those about paths and hours.
package rules

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/pelletier/go-toml/v2"

	"github.com/prarchive/prarchive/store/internal/db"
	"github.com/prarchive/prarchive/store/model"
)

// Parse reads and checks a file of rules.
func Parse(text string) (rules model.Rules, err error) {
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
		if byName[strings.ToLower(name)] = own; strings.Count(name, "/") != 1 {
			return rules, fmt.Errorf("%q is no repository; write it as [repos.\"owner/name\"]", name)
		}
	}
	rules.Repos = byName
	return rules, check(rules)
}

func check(rules model.Rules) error {
	logins := slices.Concat(append(slices.Collect(maps.Values(rules.Teams)), rules.Bots, rules.People)...)
	for _, own := range append(slices.Collect(maps.Values(rules.Repos)), rules.RepoRules) {
		logins = append(logins, own.Approvers...)
		for _, o := range own.Owners {
			if o.Owner == "" || o.Path == "" || !doublestar.ValidatePattern(o.Path) {
				return fmt.Errorf("the owner %q of %q needs both a name and a path such as docs or src/**/*.go", o.Owner, o.Path)
			}
		}
		for _, pattern := range own.ApprovalPatterns {
			if pattern.MatchString("") {
				return fmt.Errorf("the approval pattern %q matches even an empty line", pattern)
			}
		}
	}
	if i := slices.IndexFunc(logins, func(login string) bool { return login == "" || strings.ContainsAny(login, "@/, ") }); i >= 0 {
		return fmt.Errorf("%q is no login; write each by itself, without @", logins[i])
	}
	_, err := NewWeek(rules.Hours)
	return err
}

const setting = "rules"

// Text gives the archive's rules as they were written.
func Text(c *db.Conn) (string, error) { return c.Setting(setting) }

// parsed remembers each text of rules, since every pull request that is loaded needs them.
var parsed sync.Map

// Load gives the archive's rules.
func Load(c *db.Conn) (model.Rules, error) {
	text, err := Text(c)
	if err != nil {
		return model.Rules{}, err
	}
	if known, ok := parsed.Load(text); ok {
		return known.(model.Rules), nil
	}
	rules, err := Parse(text)
	if err != nil {
		return rules, fmt.Errorf("the archive's rules cannot be read: %w. Replace them with `prarchive rules set`", err)
	}
	parsed.Store(text, rules)
	return rules, nil
}

// Store replaces the archive's rules. The caller derives everything again.
func Store(c *db.Conn, text string) error {
	rules, err := Parse(text)
	if err != nil {
		return err
	}
	if err := c.Exec(`DELETE FROM _teams`); err != nil {
		return err
	}
	for team, members := range rules.Teams {
		if err := c.Exec(`INSERT OR IGNORE INTO _teams SELECT ?, value FROM json_each(?)`, team, db.JSON(&members)); err != nil {
			return err
		}
	}
	return c.SetSetting(setting, text)
}

// Owners lists the owners of the files that a pull request changes.
func Owners(r *model.Record) (owners []string) {
	rules := r.Rules.For(r).Owners
	for _, file := range r.Pull.Files {
		for _, o := range slices.Backward(rules) {
			if pattern := strings.Trim(o.Path, "/"); doublestar.MatchUnvalidated(pattern, file.Path) || doublestar.MatchUnvalidated(pattern+"/**", file.Path) {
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
