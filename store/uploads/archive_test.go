package uploads_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/forget"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
	"github.com/prarchive/prarchive/store/syncstate"
)

var bob, cy = storetest.Bob, storetest.Cy

const assets = "https://github.com/user-attachments/assets/"

// withUploads has Bob's own file, and one that Cy has attached too, under another address.
func withUploads(t *testing.T) string {
	t.Helper()
	edited := storetest.Story(1, "x").Comment(bob, assets+"own")
	path := storetest.Archive(t, edited.Snapshot(), edited.After(1).Edit(assets+"own", assets+"shared").Snapshot(),
		storetest.Story(2, "x").Comment(cy, assets+"copy").Snapshot())
	for name, content := range map[string]string{"own": "ownbytes", "shared": "sharedbytes", "copy": "sharedbytes"} {
		storetest.Attach(t, path, assets+name, "text/plain", content)
	}
	return path
}

const attached = `
	SELECT number, CAST(content AS TEXT) FROM attachment_contents LEFT JOIN attachments USING (sha256) ORDER BY 1, 2`

func TestAnUploadLeavesTheFileWithItsLastText(t *testing.T) {
	for _, removal := range []forget.Request{{Account: "bob"}, {Repo: demo.Repo.Name, Number: 1}} {
		path := withUploads(t)
		archive := storetest.Open(t, path)
		loss, err := archive.Preview(t.Context(), removal)
		storetest.Must(t, archive.Close())
		if err != nil || loss.Uploads != 1 {
			t.Errorf("%+v: the preview counts %d attachments, with %v", removal, loss.Uploads, err)
		}
		storetest.Want(t, storetest.Forget(t, path, removal), attached, "2|sharedbytes")
		storetest.Want(t, storetest.Merge(t, path, withUploads(t)), attached, "2|sharedbytes")
		if strings.Contains(storetest.Content(t, path), "ownbytes") {
			t.Errorf("%+v leaves the bytes in the file", removal)
		}
	}
}

func TestMergingArchivesBringsChecksAndUploads(t *testing.T) {
	theirs := storetest.Demo(t)
	ours := storetest.Merge(t, storetest.Archive(t, demo.Snapshots()...), theirs)
	storetest.Same(t, ours, theirs, storetest.Data()...)
	storetest.Want(t, ours, `SELECT count(*), (SELECT count(*) FROM attachment_contents) FROM checks`, "7|2")
	storetest.Want(t, storetest.Forget(t, ours, forget.Request{Repo: demo.Repo.Name, Number: 26}), `
		SELECT DISTINCT number FROM checks`, "27")
}

func TestCheckFindsAnUploadThatHasChanged(t *testing.T) {
	for _, statement := range []string{`UPDATE _contents SET content = x'00'`, `DELETE FROM _contents`} {
		path := withUploads(t)
		if !storetest.Check(t, path).Sound() {
			t.Fatal("the archive is not sound to begin with")
		}
		storetest.Tamper(t, path, statement)
		if len(storetest.Check(t, path).Damage) != 2 {
			t.Errorf("after %s, check finds %+v", statement, storetest.Check(t, path))
		}
	}
}

func TestAnUpgradedArchiveIsDueForItsChecksOldestFirst(t *testing.T) {
	storetest.Write(t, storetest.Released(t, 1), func(w *store.Writer) error {
		heads, err := w.State.DueHeads(demo.Repo, syncstate.HeadFilter{ClosedAfter: "2030"})
		heads = slices.DeleteFunc(heads, func(h model.Head) bool { return h.Basis == model.ReplacedBasis })
		if len(heads) != 25 || heads[0].Number != 1 || heads[24].Number != 7 {
			t.Errorf("got %+v", heads)
		}
		return err
	})
}
