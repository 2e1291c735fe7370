package scrape

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/scrape/backup"
	"github.com/prarchive/prarchive/scrape/listing"
	"github.com/prarchive/prarchive/scrape/page"
	"github.com/prarchive/prarchive/scrape/saved"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
)

// MaxFile is the size of the largest page, listing or backup file that is read, once unpacked.
const MaxFile = 64 << 20

// Import reads files into an archive.
type Import struct {
	Archive *store.Writer
	Version string
	Stdin   io.Reader // is read for the path "-"
	// Progress and Refused may be nil.
	Progress func(done, total int)
	Refused  func(path string, cause error)

	report ImportReport
	pulls  map[model.Ref]bool
}

// ImportReport is an import's summary.
type ImportReport struct {
	Files     int // imported
	Pulls     int
	New       int
	Forgotten int // pull requests left out because of an earlier forget
	Skipped   int // files in folders that are of no kind that import reads
	Refused   int
}

type input struct {
	path  string
	found bool // in a folder, rather than named
	err   error
}

// Run imports files and folders, telling them apart by content. A bad file does not stop the rest.
func (im *Import) Run(ctx context.Context, paths []string) (ImportReport, error) {
	im.pulls = map[model.Ref]bool{}
	run := store.Run{Command: "import", Version: im.Version}
	if err := im.Archive.StartRun(ctx, &run); err != nil {
		return im.report, err
	}
	err := im.importAll(ctx, expand(paths))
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
	if finishErr := im.Archive.FinishRun(ctx, &run); err == nil {
		err = finishErr
	}
	return im.report, err
}

func (im *Import) importAll(ctx context.Context, inputs []input) error {
	for i, in := range inputs {
		err := in.err
		if err == nil {
			err = im.importFile(ctx, in.path)
		}
		switch {
		case err == nil:
			im.report.Files++
		case ctx.Err() != nil || errors.Is(err, store.ErrFile):
			return err
		case in.found && (errors.Is(err, backup.ErrOther) || errors.Is(err, store.ErrSameFile) || errors.Is(err, errUnknownKind) && !looksMeant(in.path)):
			im.report.Skipped++
		default:
			if im.report.Refused++; im.Refused != nil {
				im.Refused(in.path, err)
			}
		}
		if im.Progress != nil {
			im.Progress(i+1, len(inputs))
		}
	}
	return nil
}

// looksMeant tells a file that was put in a folder to be imported from one that just lies there.
func looksMeant(path string) bool {
	return slices.Contains([]string{".html", ".htm", ".mhtml", ".mht", ".txt", ".json", ".gz"}, strings.ToLower(filepath.Ext(path)))
}

// expand lists the files in folders, without hidden ones and what a browser saves beside a page.
func expand(paths []string) (inputs []input) {
	for _, root := range paths {
		if info, err := os.Stat(root); root == "-" || err != nil || !info.IsDir() {
			inputs = append(inputs, input{path: root})
			continue
		}
		// With the separator, a link to a folder is followed.
		start := filepath.Clean(root) + string(filepath.Separator)
		_ = filepath.WalkDir(start, func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				inputs = append(inputs, input{path: path, err: err})
			case path == start:
			case entry.IsDir() && (strings.HasPrefix(entry.Name(), ".") || strings.HasSuffix(entry.Name(), "_files")):
				return filepath.SkipDir
			// Opening the log of an archive that is in use would drop SQLite's locks on it.
			case !strings.HasPrefix(entry.Name(), ".") && !strings.HasSuffix(path, "-wal") && !strings.HasSuffix(path, "-shm"):
				if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
					inputs = append(inputs, input{path: path, found: true})
				}
			}
			return nil
		})
	}
	return inputs
}

func (im *Import) importFile(ctx context.Context, path string) error {
	from := im.Stdin
	if path != "-" {
		if im.Archive.Is(path) {
			return store.ErrSameFile
		}
		if store.IsDatabase(path) {
			return im.importArchive(ctx, path)
		}
		file, err := os.Open(path)
		if err != nil {
			return errors.Unwrap(err)
		}
		defer file.Close()
		from = file
	}
	text, err := saved.ReadText(from, MaxFile)
	if errors.Is(err, saved.ErrTooLarge) {
		return fmt.Errorf("%w, which no page, listing or backup file reaches: %w", err, errUnknownKind)
	} else if err != nil {
		return err
	}
	snapshot, err := parseSaved(saved.Unwrap(text))
	if err != nil {
		return err
	}
	result, err := im.Archive.Save(ctx, snapshot, nil)
	if err == nil {
		im.count(result)
	}
	return err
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

func (im *Import) importArchive(ctx context.Context, path string) error {
	return im.Archive.Absorb(ctx, path, func(saved store.Saved, done, total int) {
		if im.count(saved); im.Progress != nil {
			im.Progress(done, total)
		}
	})
}

var errUnknownKind = errors.New("it is no saved page, link listing, backup file or archive")

func parseSaved(text []byte) (*model.Snapshot, error) {
	start := bytes.TrimSpace(text)
	head := bytes.ToLower(start[:min(len(start), 4096)])
	switch {
	case len(start) == 0:
		return nil, fmt.Errorf("it is empty, so %w", errUnknownKind)
	case bytes.HasPrefix(start, []byte("SQLite format 3")):
		return nil, errors.New("an archive cannot be read packed or from standard input. Unpack it, and give its path")
	case start[0] == '{' || start[0] == '[':
		return backup.Parse(start)
	// With curl -i, the headers come first.
	case start[0] == '<' && !bytes.HasPrefix(head, []byte("<svg")) || bytes.Contains(head, []byte("<!doctype html")) || bytes.Contains(head, []byte("<html")):
		document, err := page.Parse(start[bytes.IndexByte(start, '<'):])
		if err != nil {
			return nil, err
		}
		return document.Snapshot()
	}
	snapshot, err := listing.Parse(string(text))
	if errors.Is(err, listing.ErrNotListing) {
		return nil, errUnknownKind
	}
	return snapshot, err
}
