// Package importer tells what kind of file it is given, by its content, and has the right package read it.
// To add a format, write a package that turns its bytes into snapshots, and add a line to the table formats.
package importer

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/prarchive/prarchive/scrape/backup"
	"github.com/prarchive/prarchive/scrape/internal/capture"
	"github.com/prarchive/prarchive/scrape/internal/events"
	"github.com/prarchive/prarchive/scrape/internal/ghbackup"
	"github.com/prarchive/prarchive/scrape/internal/migration"
	"github.com/prarchive/prarchive/scrape/internal/sink"
	"github.com/prarchive/prarchive/scrape/listing"
	"github.com/prarchive/prarchive/scrape/page"
	"github.com/prarchive/prarchive/scrape/saved"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
)

// ErrUnknownKind means that a file is of no format in the table.
var ErrUnknownKind = errors.New("it is no saved page, link listing, backup file or archive")

// File is something to read.
type File struct {
	Path    string // "-" for standard input
	Content io.Reader
	// Reopen gives the content once more.
	Reopen func() (io.ReadCloser, error)
	start  []byte // how it starts: unpacked, as UTF-8, and without leading space
}

// formats are tried in order, and the first that recognises a file reads it.
var formats = []struct {
	recognise func(start []byte) bool
	read      func(File, sink.Sink) error
}{
	{startsWith("SQLite format 3"), readArchive},
	{isTar, readTar},
	{startsWith("WARC/"), streamed(capture.ReadWARC)},
	{capture.IsHAR, streamed(capture.ReadHAR)},
	{events.Recognise, readEvents},
	{migration.IsMember, readMember},
	{startsWith("{", "["), whole(parseBackup)},
	{isPage, whole(parsePage)},
	// Nothing at its start marks a link listing, so this line must stay last.
	{startsWith(""), whole(parseListing)},
}

// Read reads one file.
func Read(f File, into sink.Sink) error {
	f.start, f.Content = saved.Peek(f.Content, 64<<10)
	f.start = bytes.TrimSpace(f.start)
	for _, format := range formats {
		if format.recognise(f.start) {
			return format.read(f, into)
		}
	}
	return ErrUnknownKind
}

func startsWith(prefixes ...string) func([]byte) bool {
	return func(start []byte) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return bytes.HasPrefix(start, []byte(prefix)) })
	}
}

// whole adapts the parser of a format that has one pull request in each file.
func whole(parse func(text []byte) (*model.Snapshot, error)) func(File, sink.Sink) error {
	return func(f File, into sink.Sink) error {
		text, err := saved.ReadText(f.Content, sink.MaxFile)
		if errors.Is(err, saved.ErrTooLarge) {
			return fmt.Errorf("%w, which no page, listing or backup file reaches: %w", err, ErrUnknownKind)
		}
		if err != nil {
			return err
		}
		if text = bytes.TrimSpace(text); len(text) == 0 {
			return fmt.Errorf("it is empty, so %w", ErrUnknownKind)
		}
		snapshot, err := parse(text)
		if err != nil {
			return err
		}
		return into.Save(snapshot)
	}
}

// streamed adapts the reader of a format whose files can be of any size.
func streamed(read func(io.Reader, sink.Sink) error) func(File, sink.Sink) error {
	return func(f File, into sink.Sink) error {
		unpacked, err := saved.Unpack(f.Content)
		if err != nil {
			return err
		}
		limited := &io.LimitedReader{R: transform.NewReader(unpacked, unicode.BOMOverride(transform.Nop)), N: sink.MaxUnpacked + 1}
		if err := read(limited, into); limited.N > 0 {
			return err
		}
		return sink.ErrUnpacked
	}
}

func readEvents(f File, into sink.Sink) error {
	return streamed(func(text io.Reader, into sink.Sink) error { return events.Read(f.start, text, into) })(f, into)
}

func readMember(f File, into sink.Sink) error {
	return migration.Read(migration.Alone(f.Content), into)
}

func readArchive(f File, into sink.Sink) error {
	if f.Path == "-" || !store.IsDatabase(f.Path) {
		return errors.New("an archive cannot be read packed or from standard input. Unpack it, and give its path")
	}
	return into.MergeArchive(f.Path)
}

// isTar looks for the mark in the first header. A name that is not ASCII can have moved it.
func isTar(start []byte) bool {
	header := start[:min(len(start), 512)]
	return bytes.Contains(header, []byte("\x00ustar"))
}

func readTar(f File, into sink.Sink) error {
	first := io.NopCloser(f.Content)
	return migration.Read(migration.InTar(func() (file io.ReadCloser, err error) {
		if file, first = first, nil; file == nil {
			if file, err = f.Reopen(); err != nil {
				return nil, err
			}
		}
		unpacked, err := saved.Unpack(file)
		if err != nil {
			return nil, errors.Join(err, file.Close())
		}
		return struct {
			io.Reader
			io.Closer
		}{unpacked, file}, nil
	}), into)
}

func parseBackup(text []byte) (*model.Snapshot, error) {
	if snapshot, err := ghbackup.Parse(text); !errors.Is(err, ghbackup.ErrOther) {
		return snapshot, err
	}
	return backup.Parse(text)
}

// isPage also recognises a page that comes after headers, as in the output of curl -i and in an MHTML file.
func isPage(text []byte) bool {
	start := strings.ToLower(string(text[:min(len(text), 4096)]))
	return strings.HasPrefix(start, "<") && !strings.HasPrefix(start, "<svg") || strings.Contains(start, "<!doctype html") ||
		strings.Contains(start, "<html") || strings.Contains(start, "content-type: multipart/related")
}

func parsePage(text []byte) (*model.Snapshot, error) {
	text = saved.Unwrap(text)
	document, err := page.Parse(text[max(bytes.IndexByte(text, '<'), 0):])
	if err != nil {
		return nil, err
	}
	return document.Snapshot()
}

func parseListing(text []byte) (*model.Snapshot, error) {
	snapshot, err := listing.Parse(string(text))
	if errors.Is(err, listing.ErrNotListing) {
		return nil, ErrUnknownKind
	}
	return snapshot, err
}
