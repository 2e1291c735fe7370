package target

import (
	"fmt"
	"regexp"
	"strings"
)

const (
	ownerPart  = `\w[\w-]*`
	repoPart   = `/[\w.-]+(~-?\d+)?`
	anchorPart = `#\w[\w-]*`
)

// exactForms are the texts in which every part counts towards the target.
var exactForms = regexp.MustCompile(`(?i)^(` + strings.Join([]string{
	`@?` + ownerPart + `(` + repoPart + `(#\d+(` + anchorPart + `)?|/pull/\d+(` + anchorPart + `)?)?)?`,
	`(https?://[\w.-]+|[\w-]+\.[\w.-]+)(:\d+)?/` + ownerPart + `(` + repoPart +
		`(/pull/\d+(/?|(/files|/changes)?/?(\?[^#]*)?` + anchorPart + `)|/?))?`,
	`[\w.-]+@[\w.-]+:` + ownerPart + repoPart,
}, "|") + `)$`)

// ParseExact is Parse for a command that destroys. Parse takes any link into a repository for that repository,
// and passes over what it does not understand. ParseExact refuses such a text.
func ParseExact(text string) (Target, error) {
	t, err := Parse(text)
	if err != nil || exactForms.MatchString(trim(text)) {
		return t, err
	}
	return Target{},
		fmt.Errorf("%q is not exactly a repository, a pull request or an item of one, so nothing was changed. "+
			"Write owner/repo or owner/repo#123, or paste the link that an item's date leads to", redact(text))
}

func trim(text string) string { return strings.Trim(strings.TrimSpace(text), `<>"'`) }
