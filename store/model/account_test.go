package model_test

import (
	"testing"

	"github.com/prarchive/prarchive/store/model"
)

func TestEverySourceSpellsAnAccountAlike(t *testing.T) {
	for _, c := range []struct{ login, kind, want string }{
		{"Copilot", "Bot", "Copilot"}, {"copilot-pull-request-reviewer", "Bot", "Copilot"},
		{"copilot-swe-agent[bot]", "", "Copilot"},
		{"dependabot", "Bot", "dependabot[bot]"}, {"copilot-swe-agent", "User", "copilot-swe-agent"},
		{"ghost", "User", ""},
	} {
		if got := model.NewAccount(c.login, 1, c.kind); got.Login != c.want {
			t.Errorf("%s: got %+v, want %s", c.login, got, c.want)
		}
	}
}
