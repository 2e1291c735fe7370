package source

import (
	"fmt"

	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store/model"
)

// Unavailable explains that GitHub does not show us a repository or an owner.
func Unavailable(name, answer string) error {
	return fmt.Errorf("%s is %w (%s). Check the spelling. If it is private, use a token that may read it: GitHub gives the same answer for both", name, transport.ErrUnavailable, answer)
}

// Replaced explains that a name has passed to another repository in the middle of a sync.
func Replaced(repo model.Repo) error {
	return fmt.Errorf("the name %s has just passed to another repository. Run sync again", repo.Name)
}
