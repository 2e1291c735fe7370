package listing_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/scrape/importer/listing"
)

func layouts(t testing.TB) (table, glued string) {
	t.Helper()
	text, err := os.ReadFile("../../../testdata/saved/listing.txt")
	if err != nil {
		t.Fatal(err)
	}
	glue := strings.NewReplacer("|\nwip\n| ", "wip ", "|\nRevert \"Cache more\"\n#9\n| ", `Revert "Cache more" #9 `,
		" | ", "", "| ", "", " |", "")
	return string(text), glue.Replace(string(text))
}

func TestBothLayoutsGiveOnlyWhatTheyProve(t *testing.T) {
	table, glued := layouts(t)
	for _, text := range []string{table, glued} {
		s, err := listing.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		p := s.Pull
		got := fmt.Sprintln(s.Repo, p.Number, p.ID, p.Title, p.State, p.Author.Login, p.MergedBy.Login, p.HeadRef,
			p.Milestone, p.Labels)
		for _, it := range s.Items {
			got += strings.TrimSpace(fmt.Sprintf("%s %d %s %.10s %s", it.Kind, it.ID, it.Actor.Login, it.Subject,
				it.OccurredAt)) + "\n"
		}
		const want = `{100 own/repo github.com } 8 80 Cache more merged ann bob cache/more 2.0 [{0 speed}]
committed 0  dddddddddd
labeled 51 bob wip
labeled 0 bob speed
milestoned 52 bob next
unknown 53 ann
unlabeled 54 helper[bot] wip
merged 55 bob eeeeeeeeee
cross_referenced 0 bob own/repo#9
referenced 0 bob ffffffffff
`
		if got != want {
			t.Errorf("got\n%swant\n%s", got, want)
		}
	}
}

// Without its sidebar every label would be taken for removed.
func TestACutListingIsRefused(t *testing.T) {
	table, _ := layouts(t)
	cut, _, _ := strings.Cut(table, "Sign in")
	if _, err := listing.Parse(cut); !errors.Is(err, listing.ErrCutShort) {
		t.Errorf("got %v", err)
	}
}

func FuzzParse(f *testing.F) {
	table, glued := layouts(f)
	f.Add(table)
	f.Add(glued)
	f.Fuzz(func(t *testing.T, text string) {
		s, err := listing.Parse(text)
		if err == nil && (s.Pull.Number <= 0 || s.Repo.Name == "" || s.Record().Pull.Origin.Seen() == 0) {
			t.Fatalf("accepted %+v", s.Pull)
		}
	})
}
