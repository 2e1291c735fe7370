package derive_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/store/derive"
	"github.com/prarchive/prarchive/store/model"
)

// history is all the evidence of a pull request that has landed.
type history struct {
	*demo.Story
	pushes    []model.Push
	revisions []model.Revision
}

func drawHistory(random *rand.Rand) *history {
	h := &history{Story: opened()}
	// A commit is made at one step, and pushed at the next.
	var unpushed []model.Push
	person := func() model.Account { return []model.Account{ann, bob, bob, dee}[random.IntN(4)] }
	words := func() string {
		return []string{"/lgtm", "utACK", "ACK " + h.Pull.HeadSHA, "NACK", "/lgtm cancel", "Hm"}[random.IntN(6)]
	}
	edit := func() {
		if it := h.Last(); it.Kind == model.Commented && it.EditedAt == "" {
			h.revisions = append(h.revisions, model.Revision{Anchor: it.Anchor, Body: it.Body,
				WrittenAt: it.OccurredAt})
			it.Body, it.EditedAt = words(), h.Now
			it.Detail = source.CommentDetail{Association: "MEMBER", EditedBy: person().Login}.Encode()
		}
	}
	steps := []func(){
		func() { says(h.Story, person(), words()) },
		func() { says(h.Story, person(), words()); edit() },
		func() { approves(h.Story, bob) },
		func() { h.Review(bob, model.ChangesRequested, "").As("MEMBER") },
		func() { h.ForcePush(person(), "again") },
		func() { h.Event(model.BaseChanged, ann, "release") },
		func() { h.Check("test", []string{"success", "failure", "skipped"}[random.IntN(3)]) },
		func() {
			before := h.Pull.HeadSHA
			h.Commit(person(), "more")
			unpushed = append(unpushed, model.Push{Actor: ann, How: "push", Before: before, After: h.Pull.HeadSHA})
			if random.IntN(2) == 0 {
				says(h.After(1), bob, "/lgtm")
			}
		},
	}
	for range 1 + random.IntN(6) {
		steps[random.IntN(len(steps))]()
		for _, push := range unpushed {
			push.At = h.Now
			h.pushes = append(h.pushes, push)
		}
		unpushed = nil
		h.After(1)
	}
	h.Merge(cy)
	return h
}

func (h *history) record() *model.Record {
	read := h.Snapshot()
	read.Revisions = h.revisions
	r := read.Record()
	for i := range r.Items {
		r.Items[i].Seq = i + 1
	}
	r.Checks, r.Around.HeadPushes = slices.Clone(h.Checks), slices.Clone(h.pushes)
	r.CheckReads = []model.CheckRead{{SHA: r.Pull.HeadSHA, WholeAt: 1}}
	return r
}

// losses lists every way to take one piece of evidence away, with what the archive then says is missing.
func (h *history) losses() (all map[string]func(*model.Record)) {
	all = map[string]func(*model.Record){"all pushes": func(r *model.Record) { r.Around.HeadPushes = nil }}
	for i, it := range h.Items {
		all["the item "+it.Anchor] = func(r *model.Record) {
			r.Items, r.Gaps = slices.Delete(r.Items, i, i+1), []model.Gap{{Reason: model.GapShort}}
		}
		if it.EditedAt != "" {
			all["the editor and the history of "+it.Anchor] = func(r *model.Record) {
				r.Items[i].Detail = source.CommentDetail{Association: "MEMBER"}.Encode()
				r.Revisions = slices.DeleteFunc(r.Revisions,
					func(rev model.Revision) bool { return rev.Anchor == it.Anchor })
			}
		}
	}
	for i := range h.pushes {
		all[fmt.Sprint("the first pushes up to ", i)] = func(r *model.Record) {
			r.Around.HeadPushes = r.Around.HeadPushes[i+1:]
		}
	}
	for i := range h.Checks {
		all[fmt.Sprint("the check ", i)] = func(r *model.Record) {
			r.Checks, r.CheckReads[0].WholeAt = slices.Delete(r.Checks, i, i+1), 0
		}
	}
	for list, kinds := range map[model.List][]model.Kind{
		model.ListComments: {model.Commented}, model.ListReviews: {model.Reviewed},
		model.ListCommits: {model.Committed},
		model.ListEvents:  {model.BaseChanged}, model.ListPushes: {model.ForcePushed},
	} {
		all[fmt.Sprint("the list of ", kinds)] = func(r *model.Record) {
			r.Items = slices.DeleteFunc(r.Items, func(it model.Item) bool { return slices.Contains(kinds, it.Kind) })
			r.Reads = []model.Read{{Source: model.GitHubBackup, At: 1, Lists: ^list}}
		}
	}
	return all
}

// favourable gives the two all-clears. Every approver here is an insider.
func favourable(r *model.Record) (approved, passed bool) {
	f := derive.From(r)
	return slices.ContainsFunc(f.Approvals, func(a derive.Approval) bool {
		return a.Bearing == derive.Covers && a.Part == ""
	}), derive.ChecksAtMerge(f) == model.CheckSuccess
}

func TestLessEvidenceNeverGivesAnAllClear(t *testing.T) {
	counts := map[[2]bool]int{}
	for seed := range uint64(3000) {
		h := drawHistory(rand.New(rand.NewPCG(seed, 0)))
		approved, passed := favourable(h.record())
		counts[[2]bool{approved, passed}]++
		for what, lose := range h.losses() {
			r := h.record()
			lose(r)
			if nowApproved, nowPassed := favourable(r); nowApproved && !approved || nowPassed && !passed {
				t.Fatalf("seed %d: without %s it is approved: %v, and has passed: %v", seed, what, nowApproved,
					nowPassed)
			}
		}
	}
	if len(counts) != 4 {
		t.Errorf("the histories do not have every outcome: %v", counts)
	}
}
