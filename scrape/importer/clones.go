package importer

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/scrape"
	"github.com/prarchive/prarchive/scrape/git"
)

// errOtherClone means that a clone is of no archived repository.
var errOtherClone = errors.New("it is a git repository, but of none that is archived. Import or sync its pull " +
	"requests first")

// importClone takes a clone as the code of the repository that it has a name, a remote or commits of.
func (im *Import) importClone(ctx context.Context, dir, name string) error {
	clone, ok := git.CloneAt(dir)
	if !ok {
		return errors.New("it is not a whole git repository")
	}
	origins, names := clone.Origins(ctx), []string{name}
	for _, o := range origins {
		names = append(names, o.Repo)
	}
	repo, err := im.Archive.State.RepoOfClone(names, clone.Latest(ctx))
	switch {
	case err != nil:
		return err
	case repo.ID == 0 || !im.wanted(repo.Name):
		return errOtherClone
	}
	origin := "origin"
	if i := slices.IndexFunc(origins, func(o git.Origin) bool { return strings.EqualFold(o.Repo, repo.Name) }); i >= 0 {
		origin = origins[i].Name
	}
	lacking, err := scrape.ImportCode(ctx, im.Archive, repo, clone, origin, im.GitCache)
	if err == nil {
		im.report.Code = append(im.report.Code, Code{repo.Name, lacking})
	}
	return err
}

// Code is a repository whose code was imported.
type Code struct {
	Repo    string
	Lacking int // how many of its pull requests have a head that the clone lacks
}
