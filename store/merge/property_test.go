package merge_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/prarchive/prarchive/store/model"
)

// randomReads writes a pull request step by step, and has random sources read it on the way.
// Each read is silent on some fields, and a page hides some items and spells texts its own way.
func randomReads(random *rand.Rand) (records []*model.Record) {
	s := open().Comment(bob, "text 0")
	word := func() string { return fmt.Sprint("text ", random.IntN(6)) }
	for range 2 + random.IntN(5) {
		for range random.IntN(4) {
			some := s.After(1).Items[random.IntN(len(s.Items))]
			switch step := random.IntN(6); {
			case step == 0:
				s.Comment(bob, word())
			case step == 1:
				s.Event(model.Milestoned, bob, word())
			case step == 2:
				s.Pull.Body, s.Pull.Title = word(), word()
			case step == 3 && some.Kind == model.Commented:
				s.Edit(some.Body, word())
			case step == 4 && some.Kind == model.Commented:
				s.Delete(some.Body)
			}
		}
		source := []model.Source{model.Page, model.Backup, model.REST}[random.IntN(3)]
		records = append(records, read(s, source, undated, func(s *model.Snapshot) {
			s.Pull.Silent = model.Field(random.Uint64() & random.Uint64())
			for i := range s.Items {
				s.Items[i].Silent = model.Field(
					random.Uint64()&random.Uint64()) & (model.FieldBody | model.FieldSubject | model.FieldActor)
				if source == model.Page {
					s.Items[i].Body += "."
				}
			}
			if source == model.Page && random.IntN(2) == 0 {
				s.Whole = false
				s.Items = slices.DeleteFunc(s.Items, func(it model.Item) bool {
					return it.Kind != model.Committed && random.IntN(3) == 0
				})
				s.Gaps = []model.Gap{{Reason: model.GapHidden}}
			}
			dropSilentValues(model.PullSlots, &s.Pull, s.Pull.Silent)
			for i := range s.Items {
				dropSilentValues(model.ItemSlots, &s.Items[i], s.Items[i].Silent)
			}
		}))
	}
	return records
}

func dropSilentValues[T any](slots []model.Slot[T], row *T, silent model.Field) {
	for _, slot := range slots {
		if slot.Field&silent != 0 {
			slot.Copy(row, new(T))
		}
	}
}

func TestTheOrderAndGroupingOfMergesNeverMatter(t *testing.T) {
	for seed := range uint64(1500) {
		random := rand.New(rand.NewPCG(seed, 0))
		records := randomReads(random)
		inOrder := mergeAll(records...).Record
		random.Shuffle(len(records), func(i, j int) { records[i], records[j] = records[j], records[i] })
		// The two halves stand for two archives, and one read comes a second time.
		cut := 1 + random.IntN(len(records)-1)
		shuffled := mergeAll(mergeAll(records[:cut]...).Record, mergeAll(records[cut:]...).Record, records[0]).Record
		if a, b := fmt.Sprintf("%+v", inOrder), fmt.Sprintf("%+v", shuffled); a != b {
			at := 0
			for a[at] == b[at] {
				at++
			}
			t.Fatalf("seed %d:\n%.400s\n%.400s", seed, a[max(at-200, 0):], b[max(at-200, 0):])
		}
	}
}
