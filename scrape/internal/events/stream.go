package events

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/prarchive/prarchive/scrape/internal/lenient"
	"github.com/prarchive/prarchive/scrape/internal/sink"
	"github.com/prarchive/prarchive/scrape/saved"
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

var (
	// Inside a string each quote has a backslash before it, so these match only the JSON's own structure.
	eventMarks = regexp.MustCompile(`(?s)"(?:type"\s*:\s*"\w+Event"|actor"\s*:).*[{,]\s*"payload"\s*:|[{,]\s*"payload"\s*:.*"type"\s*:\s*"\w+Event"`)
	oneToALine = regexp.MustCompile(`(?m)^[ \t]*\{.*"payload"`)
)

// Recognise reports whether a text starts as a file of events does.
func Recognise(start []byte) bool {
	return !bytes.HasPrefix(start, []byte("<")) && eventMarks.Match(start)
}

type reader struct {
	sink.Sink
	waiting map[key][]*model.Snapshot
	order   []key
	size    int
}

type key struct {
	repo   model.Repo
	number int
}

// Read reads events that are one to a line, in arrays, or one after the other. What came before a fault is saved all the same.
func Read(start []byte, text io.Reader, into sink.Sink) error {
	if bytes.Contains(start, []byte(`"actor_attributes"`)) {
		return errors.New("its events are from before 2015, and have another shape. Import reads those from 2015 on")
	}
	r := &reader{Sink: into, waiting: map[key][]*model.Snapshot{}}
	read := r.values
	if !bytes.HasPrefix(start, []byte("[")) && oneToALine.Match(start) {
		read = r.lines
	}
	return cmp.Or(read(text), r.flush())
}

func (r *reader) lines(text io.Reader) error {
	buffered := bufio.NewReaderSize(text, MaxLine)
	for number := 1; ; number++ {
		line, err := buffered.ReadSlice('\n')
		var fault error
		for skipped := 0; errors.Is(err, bufio.ErrBufferFull); skipped += MaxLine {
			if fault = fmt.Errorf("it is longer than the limit of %d MiB", MaxLine>>20); skipped >= mostSkipped {
				return fmt.Errorf("line %d: %w, and has no end in sight", number, fault)
			}
			_, err = buffered.ReadSlice('\n')
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if fault == nil {
			fault = r.line(line)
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
	line, err := saved.Decode(line), error(nil)
	for decoder := jsontext.NewDecoder(bytes.NewBuffer(line), lenient.Options); err == nil; {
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
	values := sink.NewValues(text, MaxLine)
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
	if r.waiting[k], r.size = append(r.waiting[k], s), r.size+len(e.Payload); r.size < mostWaiting {
		return nil
	}
	return r.flush()
}

func (r *reader) flush() error {
	waiting, order := r.waiting, r.order
	r.waiting, r.order, r.size = map[key][]*model.Snapshot{}, nil, 0
	for _, k := range order {
		if err := r.PassOver(model.Ref{Repo: k.repo.Name, Number: k.number}.String(), r.Save(waiting[k]...)); err != nil {
			return err
		}
	}
	return nil
}
