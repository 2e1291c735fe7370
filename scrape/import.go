package scrape

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/prarchive/prarchive/scrape/internal/importer"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
)

// MaxFile is the size of the largest page, listing or backup file that is read, once unpacked.
const MaxFile = importer.MaxFile

// Import reads files into an archive.
type Import struct {
	Archive *store.Writer
	Version string
	Stdin   io.Reader // is read for the path "-"
	// Progress, Refused and Removed may be nil.
	Progress func(done, total int)
	Refused  func(path string, cause error)
	// Removed is told what this archive has lost because an imported one had been told to forget it.
	Removed func(path string, loss store.Loss)

	report ImportReport
	pulls  map[model.Ref]bool
}

// ImportReport is an import's summary.
type ImportReport struct {
	Files     int // how many files were imported
	Pulls     int
	New       int
	Forgotten int // pull requests left out because of an earlier forget
	Skipped   int // files in folders that are of no kind that import reads
	Refused   int
}

// Run imports files and folders, telling them apart by content. A bad file does not stop the rest.
func (im *Import) Run(ctx context.Context, paths []string) (ImportReport, error) {
	im.pulls = map[model.Ref]bool{}
	run := store.Run{Command: "import", Version: im.Version}
	if err := im.Archive.StartRun(ctx, &run); err != nil {
		return im.report, err
	}
	err := im.importAll(ctx, importer.Expand(paths))
	im.report.Pulls += len(im.pulls)
	switch run.Pulls, run.Outcome = im.report.Pulls, store.Failed; {
	case ctx.Err() != nil:
		run.Outcome = store.Interrupted
	case err != nil:
	case im.report.Files == 0:
		err = errors.New("nothing was imported. Import reads saved pages of pull requests, link listings, github-metadata-backup's folders and other archives")
	case im.report.Refused > 0:
		run.Outcome, err = store.Unfinished, fmt.Errorf("%w: %d of the files could not be imported; the rest were", ErrUnfinished, im.report.Refused)
	default:
		run.Outcome = store.Done
	}
	if err != nil {
		run.Error = err.Error()
	}
	return im.report, cmp.Or(err, im.Archive.FinishRun(ctx, &run))
}

func (im *Import) importAll(ctx context.Context, inputs []importer.Input) error {
	for i, in := range inputs {
		switch err := im.importFile(ctx, in); {
		case err == nil:
			im.report.Files++
		case ctx.Err() != nil || errors.Is(err, store.ErrFile):
			return err
		case in.Stray(err):
			im.report.Skipped++
		default:
			if im.report.Refused++; im.Refused != nil {
				im.Refused(in.Path, err)
			}
		}
		if im.Progress != nil {
			im.Progress(i+1, len(inputs))
		}
	}
	return nil
}

func (im *Import) importFile(ctx context.Context, in importer.Input) error {
	switch {
	case in.Err != nil:
		return in.Err
	case in.Path == "-":
		return importer.Read(in.Path, im.Stdin, im.destination(ctx))
	case im.Archive.Is(in.Path):
		return store.ErrSameFile
	}
	file, err := os.Open(in.Path)
	if err != nil {
		return errors.Unwrap(err) // The caller names the path.
	}
	defer file.Close()
	return importer.Read(in.Path, file, im.destination(ctx))
}

func (im *Import) destination(ctx context.Context) importer.Destination {
	return importer.Destination{
		Save: func(snapshot *model.Snapshot) error {
			saved, err := im.Archive.Save(ctx, snapshot, nil)
			if err != nil {
				return err
			}
			im.count(saved)
			return nil
		},
		MergeArchive: func(path string) error {
			loss, err := im.Archive.MergeArchive(ctx, path, func(saved store.Saved, done, total int) {
				if im.count(saved); im.Progress != nil {
					im.Progress(done, total)
				}
			})
			if len(loss.Touched) > 0 && im.Removed != nil {
				im.Removed(path, loss)
			}
			return err
		},
	}
}

func (im *Import) count(saved store.Saved) {
	switch {
	case saved.Forgotten:
		im.report.Forgotten++
		return
	case saved.New:
		im.report.New++
	}
	im.pulls[saved.Ref] = true
}
