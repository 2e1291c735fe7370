package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/prarchive/prarchive/scrape/importer/capture"
	"github.com/prarchive/prarchive/scrape/importer/migrationarchive"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/forget"
	"github.com/prarchive/prarchive/store/model"
)

// Import reads files into an archive.
type Import struct {
	Archive *store.Writer
	Stdin   io.Reader // is read for the path "-"
	// Only keeps to some owners and repositories, each given as owner or owner/name. If it is empty, all are imported.
	Only     []string
	GitCache string // where the mirrors of imported clones go, as in a sync
	// Progress, Reading, Refused, Empty and Removed may be nil.
	// Reading is told how many bytes of a large file have been read. Total is 0 when it is not known.
	Reading  func(path string, done, total int64)
	Progress func(done, total int)
	Refused  func(path string, cause error)
	// Empty is told of each file that is of a known format and gives nothing.
	Empty func(path, why string)
	// Removed is told what this archive has lost because an imported one had been told to forget it.
	Removed func(path string, loss forget.Loss)

	report ImportReport
	pulls  map[model.Ref]bool
	issues waitingIssues
}

// ImportReport is an import's summary.
type ImportReport struct {
	Files      int // how many files were imported
	Pulls      int
	New        int
	Forgotten  int // pull requests left out because of an earlier forget
	Skipped    int // files in folders that are of no kind that import reads
	Unwanted   int // files in folders that hold only repositories outside Only
	Issues     int // those that a pull request closes
	Code       []Code
	Refused    int
	PassedOver int // lines, members and records of files that were otherwise imported
}

// Run imports files and folders, telling them apart by content. A bad file does not stop the rest.
func (im *Import) Run(ctx context.Context, paths []string) (ImportReport, error) {
	im.pulls = map[model.Ref]bool{}
	run := store.Run{Command: "import"}
	if err := im.Archive.StartRun(ctx, &run); err != nil {
		return im.report, err
	}
	err := errors.Join(im.importAll(ctx, Expand(paths)), im.saveIssues(ctx))
	im.report.Pulls += len(im.pulls)
	run.Pulls, run.Outcome = im.report.Pulls, store.Failed
	switch {
	case ctx.Err() != nil:
		run.Outcome = store.Interrupted
	case err != nil:
	case im.report.Files+im.report.Pulls+im.report.Issues+len(im.report.Code) == 0:
		err = errors.New("nothing was imported. `prarchive import --help` lists what it reads")
	case im.report.Refused > 0:
		run.Outcome = store.Unfinished
		err = fmt.Errorf("%w: %d of the files could not be imported; the rest were", store.ErrUnfinished,
			im.report.Refused)
	case im.report.PassedOver > 0:
		run.Outcome = store.Unfinished
		err = fmt.Errorf("%w: %d of the lines or records could not be imported; the rest were", store.ErrUnfinished,
			im.report.PassedOver)
	default:
		run.Outcome = store.Done
	}
	if err != nil {
		run.Error = err.Error()
	}
	return im.report, cmp.Or(err, im.Archive.FinishRun(ctx, &run))
}

func (im *Import) importAll(ctx context.Context, inputs []Input) error {
	for i := 0; i < len(inputs); i++ {
		var got yield
		in := inputs[i]
		err := im.importFile(ctx, in, &got)
		switch {
		case err == nil && in.Clone:
		case err == nil:
			im.noteRead(in, got)
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case errors.Is(err, db.ErrFile):
			return err
		// Saved pages and backups are often kept in a git repository of their own.
		case errors.Is(err, errOtherClone) && in.Files != nil:
			inputs = append(inputs, in.Files()...)
		case errors.Is(err, errOtherClone) && in.InFolder:
			im.report.Skipped++
		case in.InFolder && (errors.Is(err, capture.ErrNoPage) || errors.Is(err, migrationarchive.ErrNotMigration)):
			im.nameEmpty(in.Path, err.Error())
		case in.Stray(err):
			im.report.Skipped++
		default:
			im.report.Refused++
			if im.Refused != nil {
				im.Refused(in.Path, err)
			}
		}
		if im.Progress != nil {
			im.Progress(i+1, len(inputs))
		}
	}
	return nil
}

func (im *Import) noteRead(in Input, got yield) {
	if got.issues > 0 && got.pulls+got.faults == 0 {
		return
	}
	im.report.Files++
	switch {
	case got.pulls > 0 || got.faults > 0:
	case !got.others:
		im.nameEmpty(in.Path, "it holds nothing of any pull request")
	case in.InFolder: // Most of GH Archive's hours have nothing of any one repository.
		im.report.Unwanted++
	default:
		im.nameEmpty(in.Path, "it holds no pull request of "+strings.Join(im.Only, " or "))
	}
}

func (im *Import) nameEmpty(path, why string) {
	if im.Empty != nil {
		im.Empty(path, why)
	}
}

func (im *Import) importFile(ctx context.Context, in Input, got *yield) error {
	into := im.destinationFor(ctx, in.Path, got)
	open := func() (io.ReadCloser, error) {
		file, err := os.Open(in.Path)
		if err != nil {
			return nil, errors.Unwrap(err) // The caller names the path.
		}
		w := &watched{ReadCloser: file, ctx: ctx, path: in.Path, report: im.Reading}
		if info, err := file.Stat(); err == nil {
			w.total = info.Size()
		}
		return w, nil
	}
	switch {
	case in.Err != nil:
		return in.Err
	case in.Clone:
		return im.importClone(ctx, in.Path, "")
	case in.Migration:
		return migrationarchive.Read(migrationarchive.InFolder(in.Path), into)
	case in.Path == "-":
		return Read(File{
			Path: in.Path, Content: &watched{
				ReadCloser: io.NopCloser(im.Stdin), ctx: ctx, path: "standard input", report: im.Reading,
			},
			Reopen: func() (io.ReadCloser, error) {
				return nil, errors.New("its attachments and its code cannot be read from standard input. Give its path")
			},
		}, into)
	case im.Archive.Is(in.Path):
		return store.ErrSameFile
	}
	file, err := open()
	if err != nil {
		return err
	}
	defer file.Close()
	return Read(File{Path: in.Path, Content: file, Reopen: open}, into)
}

// watched is a file whose reading is reported, and ends with the import.
type watched struct {
	io.ReadCloser
	ctx         context.Context
	path        string
	done, total int64
	report      func(path string, done, total int64)
}

func (w *watched) Read(into []byte) (int, error) {
	if w.ctx.Err() != nil {
		return 0, context.Cause(w.ctx)
	}
	const large = 4 << 20
	n, err := w.ReadCloser.Read(into)
	w.done += int64(n)
	if w.done > large && w.report != nil {
		w.report(w.path, w.done, w.total)
	}
	return n, err
}

func (im *Import) count(saved store.Saved, got *yield) {
	got.pulls++
	switch {
	case saved.Forgotten:
		im.report.Forgotten++
		return
	case saved.New:
		im.report.New++
	}
	im.pulls[saved.Ref] = true
}
