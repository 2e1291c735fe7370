package rows_test

import (
	"math/rand/v2"
	"path/filepath"
	"testing"

	"github.com/prarchive/prarchive/store/forget"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
)

// landing is a pull request that someone approves as an outsider, and that lands some hours after it was opened.
func landing(number int, approver, lander model.Account, hours int) *model.Snapshot {
	return storetest.Story(number, "Title").After(float64(hours)).Review(approver, model.Approved, "").As("NONE").
		Merge(lander).Snapshot()
}

const verdicts = `SELECT number, verdict, insider FROM merges JOIN approvals USING (repo, number) ORDER BY number`

func TestAVerdictFollowsTheLandingsOfItsApprover(t *testing.T) {
	path := storetest.Archive(t, landing(1, bob, storetest.Ann, 10))
	storetest.Save(t, path, landing(2, storetest.Cy, bob, 20))
	storetest.Want(t, path, verdicts, "1|outsiders_only|0", "2|outsiders_only|0")
	storetest.Save(t, path, landing(3, storetest.Cy, bob, 5))
	storetest.Want(t, path, verdicts, "1|approved|1", "2|outsiders_only|0", "3|outsiders_only|0")
	storetest.Want(t, path, `SELECT action, verdict FROM ledger WHERE number = 1 ORDER BY run`,
		"saved|outsiders_only", "derived|approved")
	storetest.Forget(t, path, forget.Request{Repo: "demo/lantern", Number: 3})
	storetest.Want(t, path, verdicts, "1|outsiders_only|0", "2|outsiders_only|0")
}

func TestVerdictsDoNotDependOnTheOrderOfWrites(t *testing.T) {
	people := []model.Account{bob, storetest.Cy, {Login: "di", ID: 9, Type: model.User}}
	for seed := range uint64(4) {
		random := rand.New(rand.NewPCG(seed, 29))
		path := filepath.Join(t.TempDir(), "a.db")
		var snapshots []*model.Snapshot
		for _, i := range random.Perm(12) {
			approver, lander := people[random.IntN(3)], people[random.IntN(3)]
			snapshots = append(snapshots, landing(i+1, approver, lander, random.IntN(6)))
		}
		storetest.Save(t, path, snapshots...)
		for _, i := range random.Perm(12)[:4] {
			storetest.Forget(t, path, forget.Request{Repo: "demo/lantern", Number: i + 1})
		}
		storetest.Want(t, path, `
			SELECT count(*), sum(insider = (verdict <> 'outsiders_only')), sum(insider = EXISTS (
			       SELECT 1 FROM prs WHERE landed_by = approver AND landed_at <= m.landed_at))
			FROM merges AS m JOIN approvals USING (repo, number)`, "8|8|8")
	}
}
