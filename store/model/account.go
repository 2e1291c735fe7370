package model

import (
	"regexp"
	"slices"
	"strings"
)

// Account is a user, an app or a team. The zero value is a deleted account, or nobody.
type Account struct {
	Login string      `json:"login"` // as REST spells it; a team is org/slug
	ID    int64       `json:"id,omitzero"`
	Type  AccountType `json:"type,omitzero"`
}

// AccountType is GitHub's type of an account, in lower case.
type AccountType string

// The account types that the code tells apart.
const (
	User AccountType = "user"
	Bot  AccountType = "bot"
	Team AccountType = "team"
)

// copilotLogins are what GraphQL, and REST in some places, calls the account that REST otherwise calls Copilot.
var copilotLogins = []string{"copilot-pull-request-reviewer[bot]", "copilot-swe-agent[bot]"}

// NewAccount spells an account the same way for every source. REST and pages call a deleted account "ghost". GraphQL
// and pages drop the "[bot]" from an app's login, and Copilot has that suffix nowhere.
func NewAccount(login string, id int64, githubType string) Account {
	if login == "" || login == "ghost" {
		return Account{}
	}
	account := Account{Login: login, ID: id, Type: AccountType(strings.ToLower(githubType))}
	switch {
	case slices.Contains(copilotLogins, login) || account.Type == Bot && slices.Contains(copilotLogins, login+"[bot]"):
		account.Login, account.Type = "Copilot", Bot
	case strings.HasSuffix(login, "[bot]"):
		account.Type = Bot
	case account.Type == Bot && login != "Copilot":
		account.Login += "[bot]"
	}
	return account
}

// Is reports whether both are known to be the same account. A deleted account is nobody's equal.
func (a Account) Is(b Account) bool {
	if a.ID != 0 && b.ID != 0 {
		return a.ID == b.ID
	}
	return a.Login != "" && strings.EqualFold(a.Login, b.Login)
}

var machineUser = regexp.MustCompile(`(?i:(^|[-_])(ro)?bot|mergebot)$|[a-z]Bot$`)

// In reports whether the account has one of some logins.
func (a Account) In(logins []string) bool {
	return slices.ContainsFunc(logins, func(login string) bool {
		return len(login) == len(a.Login) && strings.EqualFold(login, a.Login)
	})
}

// serviceAccounts are the user accounts through which well-known services act.
var serviceAccounts = strings.Fields("bors bors-servo homu rustbot rust-highfive rust-timer rust-log-analyzer " +
	"CLAassistant codecov-commenter codecov-io coveralls googlebot msftclas " +
	"elasticmachine kibanamachine")

// Automated reports whether the account is an app, a well-known service, or a user with a name such as ci-bot or
// ReviewBot. Rules.IsBot adds what a project says of its own.
func (a Account) Automated() bool {
	// Deriving asks this of every item, and the pattern is slow.
	ending := a.Login[max(len(a.Login)-len("bot"), 0):]
	return a.Type == Bot || strings.EqualFold(ending, "bot") && machineUser.MatchString(a.Login) ||
		a.In(serviceAccounts)
}

// Name is the login, or GitHub's word for a deleted account.
func (a Account) Name() string {
	if a.Login == "" {
		return "ghost"
	}
	return a.Login
}

// Reactions counts reactions by kind, under REST's names.
type Reactions struct {
	ThumbsUp   int `json:"+1,omitzero"`
	ThumbsDown int `json:"-1,omitzero"`
	Laugh      int `json:"laugh,omitzero"`
	Hooray     int `json:"hooray,omitzero"`
	Confused   int `json:"confused,omitzero"`
	Heart      int `json:"heart,omitzero"`
	Rocket     int `json:"rocket,omitzero"`
	Eyes       int `json:"eyes,omitzero"`
}
