package capture

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/textproto"
	"strconv"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"

	"github.com/prarchive/prarchive/scrape/decode"
	"github.com/prarchive/prarchive/scrape/importer/format"
	"github.com/prarchive/prarchive/store/model"
)

// maxHeaders bounds what may come before a record's block.
const maxHeaders = 1 << 20

// ReadWARC reads a WARC file, once unpacked. A record is a line with the version, headers as in HTTP,
// and a block of the length that those give.
func ReadWARC(content io.Reader, into format.Destination) error {
	return read(into, func(visit func(response) error) error {
		budget := &io.LimitedReader{R: content}
		records := textproto.NewReader(bufio.NewReader(budget))
		for {
			budget.N = maxHeaders
			header, size, err := nextRecord(records)
			if header == nil && err == nil {
				return nil
			}
			if err != nil {
				return damaged(err)
			}
			budget.N = size + 1
			block := &io.LimitedReader{R: records.R, N: size}
			if err := visitRecord(header, block, visit); err != nil {
				return err
			}
			if _, err := io.CopyN(io.Discard, block, block.N); err != nil {
				return damaged(err)
			}
		}
	})
}

func damaged(cause error) error {
	return fmt.Errorf("its WARC data is damaged or cut short (%w). Copy it again", cause)
}

// nextRecord gives no header after the last record.
func nextRecord(records *textproto.Reader) (header textproto.MIMEHeader, size int64, err error) {
	var version string
	for strings.TrimSpace(version) == "" {
		if version, err = records.ReadLine(); errors.Is(err, io.EOF) {
			return nil, 0, nil
		} else if err != nil {
			return nil, 0, err
		}
	}
	if !strings.HasPrefix(version, "WARC/") {
		return nil, 0, fmt.Errorf("a record starts with %.20q", version)
	}
	if header, err = records.ReadMIMEHeader(); err != nil {
		return nil, 0, err
	}
	length, err := strconv.ParseUint(header.Get("Content-Length"), 10, 62)
	return header, int64(length), err
}

func visitRecord(header textproto.MIMEHeader, block io.Reader, visit func(response) error) error {
	kind := header.Get("WARC-Type")
	if kind != "response" && kind != "resource" {
		return nil
	}
	// wget puts the address in angle brackets.
	got := response{
		address: strings.Trim(header.Get("WARC-Target-URI"), "<>"), at: model.ParseTime(header.Get("WARC-Date")),
	}
	got.body = func() ([]byte, error) { return decode.ReadText(block, format.MaxFile) }
	if kind == "response" {
		reply, err := readReply(block)
		switch {
		case err != nil: // It only matters if its address is a pull request's: a crawl also records DNS lookups.
			got.body = func() ([]byte, error) {
				return nil, fmt.Errorf("the recorded reply is no HTTP (%.200s)", err.Error())
			}
		case reply.StatusCode != http.StatusOK:
			return nil
		default:
			got.body = func() ([]byte, error) { return bodyOf(reply) }
		}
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
		unpacked, err := zstd.NewReader(body, zstd.WithDecoderMaxMemory(format.MaxFile))
		if err != nil {
			return nil, err
		}
		defer unpacked.Close()
		body = unpacked
	}
	return decode.ReadText(body, format.MaxFile)
}

// readReply passes over the protocol's version. Crawlers write HTTP/2 and HTTP/3 replies as those of
// HTTP/1.1, but for that word.
func readReply(block io.Reader) (*http.Response, error) {
	buffered := bufio.NewReader(block)
	if _, err := buffered.ReadSlice(' '); err != nil {
		return nil, err
	}
	return http.ReadResponse(bufio.NewReader(io.MultiReader(strings.NewReader("HTTP/1.1 "), buffered)), nil)
}
