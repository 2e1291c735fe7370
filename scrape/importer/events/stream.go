package events

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/prarchive/prarchive/scrape/decode"
	"github.com/prarchive/prarchive/scrape/importer/format"
	"github.com/prarchive/prarchive/store/model"
)

const (
	// MaxLine is the size of the largest event.
	MaxLine = 16 << 20
	// mostSkipped is how much of a longer line is read in search of its end.
	mostSkipped = 256 << 20
	// mostWaiting is how many bytes of events are gathered, so that those of one pull request can be saved together.
	mostWaiting = 16 << 20
)

// Recognise reports whether a file starts with an event.
// Its first line may be damaged, as that of a file that was cut in two is.
func Recognise(start format.Outline) bool { return isEvent(start.First) || oneToALine(start) }

func isEvent(o format.Object) bool {
	return strings.HasSuffix(o.String("type"), "Event") && o.Has("payload")
}

func oneToALine(start format.Outline) bool {
	onALine := func(o format.Object) bool { return isEvent(o) && o.OneLine && !o.InList }
	return !start.StartsWith("[") && (onALine(start.First) || onALine(start.Second))
}

type reader struct {
	format.Destination
	waiting map[key][]*model.Snapshot
	order   []key
	size    int
}

type key struct {
	repo   model.Repo
	number int
}

// Read reads events that are one to a line, in arrays, or one after the other.
// What came before a fault is saved all the same.
func Read(start format.Outline, text io.Reader, into format.Destination) error {
	if start.First.Has("actor_attributes") {
		return errors.New("its events are from before 2015, and have another shape. Import reads those from 2015 on")
	}
	r := &reader{Destination: into, waiting: map[key][]*model.Snapshot{}}
	read := r.values
	if oneToALine(start) {
		read = r.lines
	}
	err := read(text)
	// What came before any damage is saved all the same.
	return cmp.Or(err, r.flush())
}

func (r *reader) lines(text io.Reader) error {
	buffered := bufio.NewReaderSize(text, MaxLine)
	for number := 1; ; number++ {
		line, err := buffered.ReadSlice('\n')
		var fault error
		for skipped := 0; errors.Is(err, bufio.ErrBufferFull); skipped += MaxLine {
			fault = fmt.Errorf("it is longer than the limit of %d MiB", MaxLine>>20)
			if skipped >= mostSkipped {
				return fmt.Errorf("line %d: %w, and has no end in sight", number, fault)
			}
			_, err = buffered.ReadSlice('\n')
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if fault == nil {
			// A crash leaves NUL bytes in place of what was being written, and the next event follows them.
			for part := range bytes.FieldsFuncSeq(line, func(r rune) bool { return r == 0 }) {
				fault = cmp.Or(r.line(part), fault)
			}
			if fault == nil && bytes.IndexByte(line, 0) >= 0 {
				fault = errors.New("it has NUL bytes, in whose place events may have been. Those around them were read")
			}
		}
		if fault != nil {
			if err := r.PassOver(fmt.Sprint("line ", number), fault); err != nil {
				return err
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
	}
}

// line can have several events, where files were joined that had no final newline.
func (r *reader) line(line []byte) error {
	line, err := decode.Text(line), error(nil)
	for decoder := jsontext.NewDecoder(bytes.NewBuffer(line), decode.JSONOptions); err == nil; {
		var e event
		if err = json.UnmarshalDecode(decoder, &e); err == nil {
			err = r.add(&e)
		} else if !errors.Is(err, io.EOF) {
			err = fmt.Errorf("it is no event (%.200s)", err.Error())
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func (r *reader) values(text io.Reader) error {
	values := format.NewValues(text, MaxLine)
	for number := 1; ; {
		if kind := values.PeekKind(); kind == '[' || kind == ']' {
			if _, err := values.ReadToken(); err != nil {
				return values.Explain(err)
			}
			continue
		}
		value, err := values.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if err := r.PassOver(fmt.Sprint("event ", number), r.line(value)); err != nil {
			return err
		}
		number++
	}
}

func (r *reader) add(e *event) error {
	if e.Type == "" {
		return errors.New("it is no event, since it has no type")
	}
	if !slices.Contains(withinSecond, e.Type) || !r.Wanted(e.Repo.Name) {
		return nil
	}
	s, err := e.snapshot()
	if s == nil {
		return err
	}
	k := key{s.Repo, s.Pull.Number}
	if r.waiting[k] == nil {
		r.order = append(r.order, k)
	}
	r.waiting[k], r.size = append(r.waiting[k], s), r.size+len(e.Payload)
	if r.size < mostWaiting {
		return nil
	}
	return r.flush()
}

func (r *reader) flush() error {
	waiting, order := r.waiting, r.order
	r.waiting, r.order, r.size = map[key][]*model.Snapshot{}, nil, 0
	for _, k := range order {
		err := r.PassOver(model.Ref{Repo: k.repo.Name, Number: k.number}.String(), r.Save(waiting[k]...))
		if err != nil {
			return err
		}
	}
	return nil
}
