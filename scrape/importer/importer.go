// Package importer tells what kind of file it is given, by its content, and has the right package read it.
// To add a format, write a package that turns its bytes into snapshots, and add a line to the table formats.
package importer

import (
	"archive/tar"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"golang.org/x/net/html"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/prarchive/prarchive/scrape/decode"
	"github.com/prarchive/prarchive/scrape/importer/capture"
	"github.com/prarchive/prarchive/scrape/importer/events"
	"github.com/prarchive/prarchive/scrape/importer/format"
	"github.com/prarchive/prarchive/scrape/importer/listing"
	"github.com/prarchive/prarchive/scrape/importer/metadatabackup"
	"github.com/prarchive/prarchive/scrape/importer/migrationarchive"
	"github.com/prarchive/prarchive/scrape/importer/pythonbackup"
	"github.com/prarchive/prarchive/scrape/page"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

var (
	// ErrUnknownKind means that a file is of no format in the table.
	ErrUnknownKind = errors.New("it is no saved page, link listing, backup file or archive")
	// ErrOtherJSON means that a file is valid JSON but holds something else,
	// as a backup's state.json does.
	ErrOtherJSON = errors.New("it is JSON, but no backup of a pull request, and holds no events")
)

// File is something to read.
type File struct {
	Path    string // "-" for standard input
	Content io.Reader
	// Reopen gives the content once more.
	Reopen func() (io.ReadCloser, error)
	start  format.Outline
}

type knownFormat struct {
	name      string
	recognise func(format.Outline) bool
	read      func(File, format.Destination) error
}

// formats has no order: a file is of one of them at most.
var formats = []knownFormat{
	{"archive", startsWith("SQLite format 3\x00"), readArchive},
	{"migration archive", isTar, readTar},
	{"migration records", migrationarchive.IsMember, readMember},
	{"WARC", startsWith("WARC/"), streamed(capture.ReadWARC)},
	{"HAR", capture.IsHAR, streamed(capture.ReadHAR)},
	{"events", events.Recognise, readEvents},
	{"github-metadata-backup", metadatabackup.Recognise, whole(metadatabackup.Parse)},
	{"python-github-backup", pythonbackup.Recognise, whole(pythonbackup.Parse)},
	{"issue", isIssue, readIssue},
	{"page", isPage, whole(parsePage)},
}

// Read reads one file.
func Read(f File, into format.Destination) error {
	// What tells a format can come after a long member, so more is looked at until the first object ends.
	for size := 64 << 10; size <= format.MaxFile; size *= 32 {
		var raw []byte
		raw, f.Content = decode.Peek(f.Content, size)
		f.start = format.OutlineOf(raw)
		if i := slices.IndexFunc(formats, func(known knownFormat) bool { return known.recognise(f.start) }); i >= 0 {
			return formats[i].read(f, into)
		}
		if len(raw) < size || !f.start.Cut() {
			break
		}
	}
	if f.start.StartsWith("{") || f.start.StartsWith("[") {
		return whole(refuseJSON)(f, into)
	}
	return whole(parseUnmarked)(f, into)
}

func startsWith(mark string) func(format.Outline) bool {
	return func(start format.Outline) bool { return start.StartsWith(mark) }
}

// whole adapts the parser of a format that has one pull request in each file.
func whole(parse func(text []byte) (*model.Snapshot, error)) func(File, format.Destination) error {
	return func(f File, into format.Destination) error {
		text, err := decode.ReadText(f.Content, format.MaxFile)
		if errors.Is(err, decode.ErrTooLarge) {
			return fmt.Errorf("%w, which no page, listing or backup file reaches: %w", err, ErrUnknownKind)
		}
		if err != nil {
			return err
		}
		text = bytes.TrimSpace(text)
		if len(text) == 0 {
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
func streamed(read func(io.Reader, format.Destination) error) func(File, format.Destination) error {
	return func(f File, into format.Destination) error {
		unpacked, err := decode.Unpack(f.Content)
		if err != nil {
			return err
		}
		limited := &io.LimitedReader{
			R: transform.NewReader(unpacked, unicode.BOMOverride(transform.Nop)), N: format.MaxUnpacked + 1,
		}
		err = read(limited, into)
		if limited.N > 0 {
			return err
		}
		return format.ErrUnpacked
	}
}

func readEvents(f File, into format.Destination) error {
	return streamed(func(text io.Reader, into format.Destination) error {
		return events.Read(f.start, text, into)
	})(f, into)
}

func readMember(f File, into format.Destination) error {
	return migrationarchive.Read(migrationarchive.Alone(f.Content), into)
}

func readArchive(f File, into format.Destination) error {
	if f.Path == "-" || !store.IsDatabase(f.Path) {
		return errors.New("an archive cannot be read packed or from standard input. Unpack it, and give its path")
	}
	err := into.MergeArchive(f.Path)
	if errors.Is(err, db.ErrNotArchive) {
		return fmt.Errorf("it is another program's SQLite database, so %w", ErrUnknownKind)
	}
	return err
}

// isTar goes by the first header's checksum. An extended header can be longer than what has been looked at.
func isTar(start format.Outline) bool {
	const block = 512
	_, err := tar.NewReader(bytes.NewReader(start.Raw)).Next()
	return err == nil || len(start.Raw) >= block && errors.Is(err,
		io.ErrUnexpectedEOF) && !bytes.Equal(start.Raw[:block], make([]byte, block))
}

func readTar(f File, into format.Destination) error {
	first := io.NopCloser(f.Content)
	return migrationarchive.Read(migrationarchive.InTar(func() (file io.ReadCloser, err error) {
		file, first = first, nil
		if file == nil {
			if file, err = f.Reopen(); err != nil {
				return nil, err
			}
		}
		unpacked, err := decode.Unpack(file)
		if err != nil {
			return nil, errors.Join(err, file.Close())
		}
		return struct {
			io.Reader
			io.Closer
		}{unpacked, file}, nil
	}), into)
}

// refuseJSON says why JSON of no known format is not read.
func refuseJSON(text []byte) (*model.Snapshot, error) {
	err := decode.CheckJSON(text)
	if err == nil || errors.Is(err, decode.ErrSeveral) {
		err = ErrOtherJSON
	}
	return nil, err
}

// isPage also recognises a page that comes after headers, as in the output of curl -i and in an MHTML file.
func isPage(start format.Outline) bool {
	return start.StartsWith("<") && !start.StartsWith("<svg") || start.StartsWith("HTTP/") || decode.IsMHTML(start.Text)
}

func parsePage(text []byte) (*model.Snapshot, error) {
	text = decode.Unwrap(text)
	document, err := page.Parse(text[max(bytes.IndexByte(text, '<'), 0):])
	if err != nil {
		return nil, err
	}
	return document.Snapshot()
}

// parseUnmarked reads what nothing at its start marks: a link listing, or a page that follows a program's own output.
func parseUnmarked(text []byte) (*model.Snapshot, error) {
	if at := pageAt(text); at >= 0 {
		if snapshot, err := parsePage(text[at:]); err == nil {
			return snapshot, nil
		}
	}
	snapshot, err := listing.Parse(string(text))
	if errors.Is(err, listing.ErrNotListing) {
		return nil, ErrUnknownKind
	}
	return snapshot, err
}

// pageAt gives the place of a text's first markup if that opens a page, or else -1.
func pageAt(text []byte) int {
	tokens, at := html.NewTokenizer(bytes.NewReader(text)), 0
	kind := tokens.Next()
	for ; kind == html.TextToken || kind == html.CommentToken; kind = tokens.Next() {
		at += len(tokens.Raw())
	}
	if kind == html.DoctypeToken || tokens.Token().Data == "html" {
		return at
	}
	return -1
}
