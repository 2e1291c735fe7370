package scrape_test

import (
	"testing"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
)

func TestARepositoryGetsWhatAnyOfItsTargetsAsksFor(t *testing.T) {
	for _, targets := range [][]store.Target{
		{{Name: "o"}, {Name: "o/r", TargetOptions: store.TargetOptions{Attachments: true, NoChecks: true}}},
		{{Name: "o", TargetOptions: store.TargetOptions{Attachments: true}}, {Name: "o/r", TargetOptions: store.TargetOptions{NoChecks: true}}},
	} {
		for _, named := range [][]store.Target{targets, targets[:1], targets[1:]} {
			t.Run("", func(t *testing.T) {
				w, s := withUploads(t)
				w.targets = targets
				w.sync()
				w.repo.Open("one").Comment(bob, assets+"a").Check("test", "success")
				w.targets = named
				w.sync()
				s.want(t, "a")
				w.want(`SELECT name FROM checks`, "test")
			})
		}
	}
}

func TestAFormerNameKeepsTheOptionsOfTheNewOne(t *testing.T) {
	w, s := withUploads(t)
	w.repo.Former = "o/old"
	w.sync()
	w.repo.Open("one").Comment(bob, assets+"a")
	w.targets = []store.Target{{Name: "o/old"}}
	w.sync()
	s.want(t, "a")
	w.want(`SELECT target, options FROM _targets`, `o/r|{"attachments":true}`)
}

func TestASyncNotesWhoCanReadARepository(t *testing.T) {
	eachAPI(t, func(w *world) {
		w.repo.Open("one")
		for _, w.repo.Visibility = range []model.Visibility{model.Public, model.Private} {
			w.sync()
			w.want(`SELECT visibility FROM repos`, string(w.repo.Visibility))
		}
	})
}
