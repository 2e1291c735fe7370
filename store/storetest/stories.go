package storetest

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/forget"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/read"
)

// The accounts of the tests.
var (
	Ann = model.Account{Login: "ann", ID: 1, Type: model.User}
	Bob = model.Account{Login: "bob", ID: 2, Type: model.User}
	Cy  = model.Account{Login: "cy", ID: 3, Type: model.User}
	App = model.Account{Login: "app[bot]", ID: 4, Type: model.Bot}
)

// Story starts a pull request that Ann opens on the first day of 2026.
func Story(number int, title string) *demo.Story {
	return demo.Open(number, Ann, "2026-01-01T00:00:00Z", title, "")
}

// Archive gives the path of a new archive of these snapshots. Its name has the characters that a URI would misread.
func Archive(t testing.TB, snapshots ...*model.Snapshot) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "a #1%.db")
	Save(t, path, snapshots...)
	return path
}

// Demo gives the path of a new archive of the demo.
func Demo(t *testing.T) string {
	t.Helper()
	path := Archive(t)
	Write(t, path, func(w *store.Writer) error {
		_, err := demo.Fill(t.Context(), w)
		return err
	})
	return path
}

// SetRules sets the rules of the archive at path, and gives that path.
func SetRules(t *testing.T, path, text string) string {
	t.Helper()
	Write(t, path, func(w *store.Writer) error { return w.SetRules(t.Context(), text) })
	return path
}

// Check checks the archive at path.
func Check(t *testing.T, path string) store.Findings {
	t.Helper()
	archive := Open(t, path)
	defer archive.Close()
	findings, err := archive.Check(t.Context(), "", nil)
	Must(t, err)
	return findings
}

// Forget removes something from the archive at path, and gives that path.
func Forget(t *testing.T, path string, r forget.Request) string {
	t.Helper()
	Write(t, path, func(w *store.Writer) error {
		_, err := w.Forget(t.Context(), r)
		return err
	})
	return path
}

// In moves a snapshot to another repository.
func In(repo model.Repo, s *model.Snapshot) *model.Snapshot {
	s.Repo, s.Live = repo, true
	return s
}

// Via gives a snapshot another source.
func Via(source model.Source, s *model.Snapshot) *model.Snapshot {
	s.Source = source
	return s
}

// Merge merges other archives into one, and gives its path.
func Merge(t *testing.T, into string, others ...string) string {
	t.Helper()
	Write(t, into, func(w *store.Writer) error {
		for _, other := range others {
			_, err := w.MergeArchive(t.Context(), other, nil, func(store.Saved, int, int) {})
			Must(t, err)
		}
		return nil
	})
	return into
}

// Permutations gives a list in every order.
func Permutations[T any](list []T) [][]T {
	if len(list) <= 1 {
		return [][]T{list}
	}
	var all [][]T
	for i := range list {
		for _, rest := range Permutations(slices.Delete(slices.Clone(list), i, i+1)) {
			all = append(all, append([]T{list[i]}, rest...))
		}
	}
	return all
}

// Change starts a pull request on the day of its number, with a commit that has a message.
func Change(number int, title, body, message string) *demo.Story {
	s := demo.Open(number, Ann, model.Time(fmt.Sprintf("2026-01-%02dT09:00:00Z", number)), title, body)
	s.Last().Body = message
	return s
}

// Referenced has a commit of some repository name a pull request.
func Referenced(s *demo.Story, repo, sha, message string) *demo.Story {
	it := s.After(30).Event(model.Referenced, Bob, demo.Hash(sha)).Last()
	it.Body, it.Detail = message, `{"commit_repo":"`+repo+`"}`
	return s
}

// Found searches, and describes each hit by its kind, its status and its snippet, with the matches in brackets.
func Found(t *testing.T, path, typed string, history bool) string {
	t.Helper()
	query, err := read.ParseWords(typed)
	Must(t, err)
	archive := Open(t, path)
	defer archive.Close()
	hits, err := archive.Search(t.Context(), read.Search{Words: query, History: history, Limit: 10})
	Must(t, err)
	var lines []string
	for _, hit := range hits.List {
		line := string(hit.Kind) + " " + hit.Status + ":"
		for _, f := range hit.Snippet {
			if f.Match {
				f.Text = "[" + f.Text + "]"
			}
			line += f.Text
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

// Filter reads qualifiers.
func Filter(t T, qualifiers string) (f read.Filter) {
	t.Helper()
	Must(t, f.AddOnlyQualifiers(qualifiers))
	return f
}
