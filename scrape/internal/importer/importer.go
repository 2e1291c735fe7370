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

	"github.com/prarchive/prarchive/scrape/backup"
	"github.com/prarchive/prarchive/scrape/listing"
	"github.com/prarchive/prarchive/scrape/page"
	"github.com/prarchive/prarchive/scrape/saved"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
)

// MaxFile is the size of the largest file that is read into memory whole, once unpacked.
const MaxFile = 64 << 20

// ErrUnknownKind means that a file is of no format in the table.
var ErrUnknownKind = errors.New("it is no saved page, link listing, backup file or archive")

// Destination receives what a file holds.
type Destination struct {
	Save         func(*model.Snapshot) error
	MergeArchive func(path string) error
}

type file struct {
	path    string // "-" for standard input
	start   string // how its text starts: unpacked, in lower case, and without leading space
	content io.Reader
}

// formats are tried in order, and the first that recognises a file reads it.
var formats = []struct {
	recognise func(start string) bool
	read      func(file, Destination) error
}{
	{startsWith("sqlite format 3"), readArchive},
	{startsWith("{", "["), whole(backup.Parse)},
	{isPage, whole(parsePage)},
	// Nothing at its start marks a link listing, so this line must stay last.
	{startsWith(""), whole(parseListing)},
}

// Read reads one file into a destination.
func Read(path string, content io.Reader, into Destination) error {
	start, content := saved.Peek(content, 64<<10)
	start = bytes.TrimSpace(start)
	f := file{path, strings.ToLower(string(start[:min(len(start), 4096)])), content}
	for _, format := range formats {
		if format.recognise(f.start) {
			return format.read(f, into)
		}
	}
	return ErrUnknownKind
}

func startsWith(prefixes ...string) func(string) bool {
	return func(start string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(start, prefix) })
	}
}

// whole adapts the parser of a format that has one pull request in each file.
func whole(parse func(text []byte) (*model.Snapshot, error)) func(file, Destination) error {
	return func(f file, into Destination) error {
		text, err := saved.ReadText(f.content, MaxFile)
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

func readArchive(f file, into Destination) error {
	if f.path == "-" || !store.IsDatabase(f.path) {
		return errors.New("an archive cannot be read packed or from standard input. Unpack it, and give its path")
	}
	return into.MergeArchive(f.path)
}

// isPage also recognises a page that comes after headers, as in the output of curl -i and in an MHTML file.
func isPage(start string) bool {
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
