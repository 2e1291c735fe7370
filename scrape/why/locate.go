package why

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/scrape/git"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/read"
)

// located is a place in a repository, and where there is git, in one of its commits.
type located struct {
	Place
	repo   model.Repo
	clone  git.Clone
	commit string   // "" without git
	file   []string // as of that commit
	isFile bool
	shown  string // the place as the user's own file has it
	notes  []string
}

func (a Asker) locate(ctx context.Context, place Place) (l located, err error) {
	l.Place = place
	if name := cmp.Or(place.Repo, a.Repo); name != "" {
		if l.repo, err = a.Archive.Repo(ctx, name); err != nil {
			return l, err
		}
	}
	var working []string
	if place.Repo == "" && a.Dir != "" {
		if working, err = l.useClone(ctx, a); err != nil {
			return l, err
		}
	}
	if l.commit == "" {
		if err := l.useMirror(ctx, a); err != nil {
			return l, err
		}
	}
	if l.commit == "" {
		return l, l.useArchive(ctx, a)
	}
	if !l.isFile {
		if err := l.findFile(ctx); err != nil {
			return l, err
		}
	}
	return l, l.findLines(working)
}

// useClone starts from the last of the clone's commits that the archive knows. It gives the file in the working tree.
func (l *located) useClone(ctx context.Context, a Asker) (working []string, err error) {
	clone, ok := git.CloneAround(a.Dir)
	if !ok {
		return nil, nil
	}
	latest := make(chan []string, 1)
	go func() { latest <- clone.Latest(ctx) }()
	var names []string
	for _, o := range clone.Origins(ctx) {
		names = append(names, o.Repo)
	}
	if i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, l.repo.Name) }); i >= 0 {
		names = names[i:]
	}
	hashes := <-latest
	repo, known, err := a.Archive.CloneOf(ctx, names, hashes)
	if err != nil || len(hashes) == 0 || repo.ID == 0 || l.repo.ID != 0 && l.repo.ID != repo.ID {
		return nil, err
	}
	l.repo, l.clone = repo, clone
	working = l.readWorkingTree(a.Dir)
	for _, l.commit = range []string{cmp.Or(known, hashes[0]), hashes[0]} {
		l.file, l.isFile = clone.File(ctx, l.commit, l.Path)
		if l.isFile {
			break
		}
	}
	if _, err := os.Stat(filepath.Join(clone.Dir, "shallow")); err == nil {
		l.deepen(ctx, a)
	}
	return working, nil
}

// readWorkingTree makes the path one from the clone's top.
func (l *located) readWorkingTree(dir string) []string {
	for _, from := range []string{dir, l.clone.Top} {
		whole := filepath.Join(from, l.Path)
		if filepath.IsAbs(l.Path) {
			whole = l.Path
		}
		inside, err := filepath.Rel(l.clone.Top, whole)
		if _, statErr := os.Stat(whole); err == nil && statErr == nil && filepath.IsLocal(inside) {
			text, _ := os.ReadFile(whole) // It may be a folder.
			l.Path = filepath.ToSlash(inside)
			return git.SplitLines(string(text))
		}
	}
	return nil
}

// deepen takes the mirror's history in place of a shallow clone's.
func (l *located) deepen(ctx context.Context, a Asker) {
	dir, err := git.Dir(a.GitCache, l.repo)
	if mirror, ok := git.MirrorAt(dir, l.commit); err == nil && ok && mirror.Resolve(ctx, l.commit) != "" {
		l.clone = mirror
		return
	}
	l.notes = append(l.notes, "The clone is shallow, so its oldest commit stands for all before it. "+
		"`git fetch --unshallow` mends that.")
}

func (l *located) useMirror(ctx context.Context, a Asker) error {
	if l.repo.ID == 0 {
		name, err := a.Archive.OnlyRepo(ctx, "")
		if err != nil {
			return fmt.Errorf("%w with --repo, or ask inside its clone", err)
		}
		if l.repo, err = a.Archive.Repo(ctx, name); err != nil {
			return err
		}
	}
	l.Path = strings.TrimPrefix(path.Clean(filepath.ToSlash(l.Path)), "/")
	branches, err := a.Archive.Branches(ctx, l.repo.Name)
	if err != nil || len(branches) == 0 {
		return err
	}
	dir, err := git.Dir(a.GitCache, l.repo)
	mirror, ok := git.MirrorAt(dir, branches[0].Tip)
	if err != nil || !ok {
		return err
	}
	l.clone, l.commit = mirror, branches[0].Tip
	if l.Ref != "" && l.Ref != "HEAD" {
		l.useRef(ctx, branches)
	}
	l.file, l.isFile = mirror.File(ctx, l.commit, l.Path)
	return nil
}

// useRef takes the commit that an address names. The name of a branch can have slashes.
func (l *located) useRef(ctx context.Context, branches []model.Branch) {
	for _, b := range branches {
		if rest, ok := strings.CutPrefix(l.Ref+"/"+l.Path, b.Name+"/"); ok {
			l.commit, l.Path = b.Tip, rest
			return
		}
	}
	if read.IsHash(l.Ref) {
		if commit := l.clone.Resolve(ctx, l.Ref); commit != "" {
			l.commit = commit
			return
		}
	}
	l.notes = append(l.notes, fmt.Sprintf("%s is no archived branch or commit, so the lines are counted on %s.", l.Ref,
		branches[0].Name))
}

func (l *located) useArchive(ctx context.Context, a Asker) error {
	if !l.Whole() {
		l.notes = append(l.notes, "Lines cannot be followed: "+noGit(l.repo, "so this is about the whole file")+".")
	}
	l.Range, l.Function = git.Range{}, ""
	paths, err := a.Archive.FilesCalled(ctx, l.repo.Name, l.Path)
	if err == nil && len(paths) == 0 {
		err = l.noSuchFile()
	}
	if err == nil {
		err = l.takeOnly(paths)
	}
	l.shown = l.Path
	return err
}

func (l *located) takeOnly(paths []string) error {
	if len(paths) > 1 {
		return fmt.Errorf("several files are called %s, such as %s and %s: %w", l.Path, paths[0], paths[1], ErrPlace)
	}
	l.Path = paths[0]
	return nil
}

// findFile looks for a file by the end of its path. A folder or a deleted file is left as it is.
func (l *located) findFile(ctx context.Context) error {
	paths, err := l.clone.Paths(ctx, l.commit)
	paths = slices.DeleteFunc(paths, func(p string) bool { return !strings.HasSuffix(p, "/"+l.Path) })
	if err != nil || len(paths) == 0 {
		return err
	}
	if err := l.takeOnly(paths); err != nil {
		return err
	}
	l.file, l.isFile = l.clone.File(ctx, l.commit, l.Path)
	return nil
}

// findLines turns the user's lines into those of the commit. Working is nil outside a working tree.
func (l *located) findLines(working []string) error {
	l.shown = l.Path
	switch {
	case l.Whole():
		return nil
	case len(l.file) == 0:
		return l.noSuchFile()
	case working == nil:
		working = l.file
	}
	if l.Function != "" {
		var found bool
		l.Range, found = findFunction(working, l.Function)
		if !found {
			return fmt.Errorf("the definition of %s in %s is %w. Give its lines instead", l.Function, l.Path,
				db.ErrNotFound)
		}
	}
	if l.First > len(working) {
		return fmt.Errorf("line %d of %s is %w: the file has %d lines", l.First, l.Path, db.ErrNotFound, len(working))
	}
	l.Last = min(l.Last, len(working))
	l.shown = l.String()
	if slices.Equal(working, l.file) {
		return nil
	}
	var fresh int
	l.Range, fresh = inEarlier(l.file, working, l.Range)
	if fresh > 0 {
		l.notes = append(l.notes, fmt.Sprintf("%d of these lines are your own or newer than the archive. "+
			"This is the story of what stood in their place.", fresh))
	}
	return nil
}
