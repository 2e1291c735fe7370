package source

import (
	"errors"
	"fmt"

	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store/model"
)

// ErrStillThere means that a pull request was not found, although GitHub shows elsewhere that it exists.
var ErrStillThere = errors.New("GitHub answers that it is not found, but still lists it")

// Unavailable explains that GitHub does not show us a repository or an owner.
func Unavailable(name, answer string) error {
	return fmt.Errorf("%s is %w (%s). Check the spelling. If it is private, use a token that may read it: "+
		"GitHub gives the same answer for both", name, transport.ErrUnavailable, answer)
}

// Refused explains that GitHub has a repository or an owner, but keeps it from us.
func Refused(name, answer string) error {
	return fmt.Errorf("%s is %w (%s). Use a token that may read it, and that is authorised for any single sign-on",
		name, transport.ErrUnavailable, answer)
}

// PullsWithheld explains that GitHub shows us a repository, but not its pull requests.
func PullsWithheld(name, answer string) error {
	return fmt.Errorf("the pull requests of %s are %w (%s). "+
		"Its owner may have turned them off, or the token may lack the permission to read them. "+
		"Nothing was removed from the archive", name, transport.ErrUnavailable, answer)
}

// Replaced explains that a name has passed to another repository in the middle of a sync.
func Replaced(repo model.Repo) error {
	return fmt.Errorf("the name %s has just passed to another repository. Run sync again", repo.Name)
}
