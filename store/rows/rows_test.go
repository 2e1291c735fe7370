package rows_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
)

var bob = storetest.Bob

func TestHunksThatStartAlikeComeBackWhole(t *testing.T) {
	s := storetest.Story(1, "x").Review(bob, model.Approved, "").Thread("@@ é", "a", false).
		Thread("@@ é\n+ü", "b", false).Thread("@@ f", "c", false)
	path := storetest.Archive(t, s.Snapshot(), s.After(1).Thread("@@ é\n+ü\n+more", "d", false).Snapshot(),
		s.After(1).Snapshot())
	storetest.Want(t, path, `SELECT diff_hunk FROM review_comments ORDER BY body`,
		"@@ é", "@@ é\n+ü", "@@ f", "@@ é\n+ü\n+more")
	storetest.Want(t, path, `SELECT count(*) FROM _hunks`, "2")
}

func TestAnyNumberOfItemsComesBackInOrder(t *testing.T) {
	var snapshots []*model.Snapshot
	const longest = 50
	for number := 1; number <= longest; number++ {
		pull := storetest.Story(number, "Title")
		for i := range number {
			pull.Comment(bob, fmt.Sprint(i+1))
		}
		snapshots = append(snapshots, pull.Snapshot())
	}
	storetest.Want(t, storetest.Archive(t, snapshots...), `
		SELECT count(*), sum(body = (seq - 1) || ''), sum(seq - 1 = number) FROM timeline WHERE kind = 'commented'`,
		"1275|1275|50")
}

func TestAValueOfAnotherTypeIsNamed(t *testing.T) {
	snapshot := storetest.Story(1, "Title").Comment(bob, "text").Snapshot()
	path := storetest.Archive(t, snapshot)
	storetest.Tamper(t, path, `UPDATE _items SET github_id = 'x'`)
	archive := storetest.Open(t, path)
	defer archive.Close()
	_, err := archive.Story(t.Context(), model.Ref{Repo: snapshot.Repo.Name, Number: 1}, "")
	if err == nil || !strings.Contains(err.Error(), snapshot.Repo.Name+"#1 in _items cannot be read") ||
		!strings.Contains(err.Error(), "github_id") {
		t.Errorf("got %v", err)
	}
}
