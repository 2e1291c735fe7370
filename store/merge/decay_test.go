package merge_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/store/model"
)

// lastingFacts spells all that cannot become untrue.
func lastingFacts(r *model.Record) string {
	p := r.Pull
	text := fmt.Sprintln(p.Checks, p.HeadRepo, p.MergeSHA, p.HeadSHA, p.Size, p.Files)
	for _, it := range r.Items {
		text += fmt.Sprintln(it.Anchor, it.GoneAt, it.Subject, it.Prior, it.SHA, it.Body, it.Hunk, it.Detail)
	}
	return text
}

// decay makes a snapshot poorer, in some of the ways that GitHub's later answers are.
func decay(random *rand.Rand, s *model.Snapshot) {
	maybe := func(changes ...func()) {
		for _, change := range changes {
			if random.IntN(2) == 0 {
				change()
			}
		}
	}
	p := &s.Pull
	maybe(func() { p.Checks = "" }, func() { p.HeadRepo = "" }, func() { p.MergeSHA = "" }, func() {
		p.Size = model.Size{}
	}, func() { p.Files = nil })
	for i := range s.Items {
		switch it := &s.Items[i]; it.Kind {
		case model.Reviewed:
			maybe(func() { it.SHA = demo.Hash("a later head") }, func() { it.SHA = "" })
		case model.ReviewComment:
			maybe(func() { it.SHA = "" }, func() { it.Hunk = "" })
		case model.ForcePushed, model.MergedEvent:
			maybe(func() { it.Subject = "" }, func() { it.Prior = "" })
		case model.ClosedEvent:
			maybe(func() { it.Detail = `{"stateReason":"COMPLETED"}` })
		}
	}
	// The last item is a reference from a repository that this token may not read.
	maybe(func() { s.Items = s.Items[:len(s.Items)-1] })
}

func TestLaterAnswersThatLoseFieldsEraseNoFact(t *testing.T) {
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 1))
		s := open()
		for range random.IntN(4) {
			s.Review(bob, model.Approved, "fine").Thread("@@", "note", false).ForcePush(ann, "again")
		}
		s.Merge(bob).Last().Detail = `{"closer":{"oid":"abc"}}`
		s.Items = append(s.Items, model.NewCrossReference(model.Ref{Repo: "other/private", Number: 7}))
		records := []*model.Record{read(s, model.GraphQL)}
		want := lastingFacts(mergeAll(records[0]).Record)
		for range 1 + random.IntN(5) {
			source := []model.Source{model.GraphQL, model.REST, model.Backup}[random.IntN(3)]
			records = append(records, read(s, source, func(s *model.Snapshot) { decay(random, s) }))
		}
		for range 2 {
			if got := lastingFacts(mergeAll(records...).Record); got != want {
				t.Fatalf("seed %d:\n%s\nwant\n%s", seed, got, want)
			}
			random.Shuffle(len(records), func(i, j int) { records[i], records[j] = records[j], records[i] })
		}
	}
}

func TestAPageKeepsAForkThatTheAPINoLongerNames(t *testing.T) {
	s := open()
	page := read(s, model.Page)
	s.Pull.HeadRepo = ""
	want(t, func(r *model.Record) string { return r.Pull.HeadRepo }, demo.Repo.Name, page, read(s, model.GraphQL))
}
