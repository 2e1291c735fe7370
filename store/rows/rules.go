package rows

import (
	"fmt"
	"sync"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/derive"
	"github.com/prarchive/prarchive/store/model"
)

const rulesSetting = "rules"

// RulesText gives the archive's rules as they were written.
func RulesText(c *db.Conn) (string, error) { return c.Setting(rulesSetting) }

// parsedRules remembers each text of rules, since every pull request that is loaded needs them.
var parsedRules sync.Map

// Rules gives the archive's rules.
func Rules(c *db.Conn) (model.Rules, error) {
	text, err := RulesText(c)
	if err != nil {
		return model.Rules{}, err
	}
	if known, ok := parsedRules.Load(text); ok {
		return known.(model.Rules), nil
	}
	rules, err := derive.ParseRules(text)
	if err != nil {
		return rules, fmt.Errorf("the archive's rules cannot be read: %w. Replace them with `prarchive rules set`", err)
	}
	parsedRules.Store(text, rules)
	return rules, nil
}

// SetRules replaces the archive's rules. The caller derives everything again.
func SetRules(c *db.Conn, text string) error {
	rules, err := derive.ParseRules(text)
	if err != nil {
		return err
	}
	if err := c.Exec(`DELETE FROM _teams`); err != nil {
		return err
	}
	for team, members := range rules.Teams {
		err := c.Exec(`INSERT OR IGNORE INTO _teams SELECT ?, value FROM json_each(?)`, team, db.JSON(&members))
		if err != nil {
			return err
		}
	}
	return c.SetSetting(rulesSetting, text)
}
