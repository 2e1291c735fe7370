package scrape_test

import (
	"testing"

	"github.com/prarchive/prarchive/scrape/scrapetest"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/syncstate"
)

func TestARepositoryGetsWhatAnyOfItsTargetsAsksFor(t *testing.T) {
	for _, targets := range [][]syncstate.Target{
		{{Name: "o"}, {Name: "o/r", TargetOptions: scrapetest.Flags("attachments", "no-checks")}},
		{
			{Name: "o", TargetOptions: scrapetest.Flags("attachments")},
			{Name: "o/r", TargetOptions: scrapetest.Flags("no-checks")},
		},
	} {
		for _, named := range [][]syncstate.Target{targets, targets[:1], targets[1:]} {
			t.Run("", func(t *testing.T) {
				w, s := scrapetest.WithUploads(t)
				w.Targets = targets
				w.Sync()
				w.Repo.Open("one").Comment(bob, scrapetest.Assets+"a").Check("test", "success")
				w.Targets = named
				w.Sync()
				s.Want(t, "a")
				w.Want(`SELECT name FROM checks`, "test")
			})
		}
	}
}

func TestAFormerNameKeepsTheOptionsOfTheNewOne(t *testing.T) {
	w, s := scrapetest.WithUploads(t)
	w.Repo.Former = "o/old"
	w.Sync()
	w.Repo.Open("one").Comment(bob, scrapetest.Assets+"a")
	w.Targets = []syncstate.Target{{Name: "o/old"}}
	w.Sync()
	s.Want(t, "a")
	w.Want(`SELECT target, options FROM _targets`, `o/r|{"attachments":true}`)
}

func TestASyncNotesWhoCanReadARepository(t *testing.T) {
	scrapetest.EachAPI(t, func(w *scrapetest.World) {
		w.Repo.Open("one")
		for _, w.Repo.Visibility = range []model.Visibility{model.Public, model.Private} {
			w.Sync()
			w.Want(`SELECT visibility FROM repos`, string(w.Repo.Visibility))
		}
	})
}
