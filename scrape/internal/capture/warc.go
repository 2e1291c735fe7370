package capture

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
	"github.com/nlnwa/gowarc/v3"

	"github.com/prarchive/prarchive/scrape/internal/sink"
	"github.com/prarchive/prarchive/scrape/saved"
	"github.com/prarchive/prarchive/store/model"
)

// ReadWARC reads a WARC file, once unpacked.
func ReadWARC(content io.Reader, into sink.Sink) error {
	return read(into, func(visit func(response) error) error {
		buffered := bufio.NewReader(content)
		// wget puts addresses in angle brackets, which a check against the standard would drop.
		records := gowarc.NewUnmarshaler(gowarc.WithSpecViolationPolicy(gowarc.ErrIgnore), gowarc.WithSkipParseBlock(), gowarc.WithBufferMaxMemBytes(8<<20))
		for {
			if _, err := buffered.Peek(1); err == io.EOF {
				return nil
			}
			record, _, _, err := records.Unmarshal(buffered)
			if err == io.EOF && buffered.Buffered() > 0 {
				return nil
			} // Only line endings are left.
			if err != nil {
				return fmt.Errorf("its WARC data is damaged or cut short (%w). Copy it again", err)
			}
			if err := cmp.Or(visitRecord(record, visit), record.Close()); err != nil {
				return err
			}
		}
	})
}

func visitRecord(record gowarc.WarcRecord, visit func(response) error) error {
	if record.Type() != gowarc.Response && record.Type() != gowarc.Resource {
		return nil
	}
	block, err := record.Block().RawBytes()
	if err != nil {
		return err
	}
	header := record.WarcHeader()
	got := response{address: strings.Trim(header.Get(gowarc.WarcTargetURI), "<>"), at: model.ParseTime(header.Get(gowarc.WarcDate))}
	got.body = func() ([]byte, error) { return saved.ReadText(block, sink.MaxFile) }
	if record.Type() == gowarc.Response {
		// A crawl also records DNS lookups, redirects and errors, none of which is a page.
		reply, unreadable := http.ReadResponse(bufio.NewReader(block), nil)
		if ok := unreadable == nil && reply.StatusCode == http.StatusOK; !ok {
			return nil
		}
		got.body = func() ([]byte, error) { return bodyOf(reply) }
	}
	return visit(got)
}

// bodyOf leaves gzip to ReadText, since some crawlers unpack a body and keep its header.
func bodyOf(reply *http.Response) ([]byte, error) {
	body := io.Reader(reply.Body)
	switch reply.Header.Get("Content-Encoding") {
	case "br":
		body = brotli.NewReader(body)
	case "zstd":
		unpacked, err := zstd.NewReader(body, zstd.WithDecoderMaxMemory(sink.MaxFile))
		if err != nil {
			return nil, err
		}
		defer unpacked.Close()
		body = unpacked
	}
	return saved.ReadText(body, sink.MaxFile)
}
