package importer

import (
	"archive/tar"
	"bytes"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/scrape/decode"
	"github.com/prarchive/prarchive/scrape/importer/format"
)

// samples gives files of each format, by its name. The name "" is for files of none.
func samples(t *testing.T) map[string][]string {
	text := func(name string) string { return string(sample(t, name)) }
	var packed bytes.Buffer
	w := tar.NewWriter(&packed)
	if err := w.WriteHeader(&tar.Header{Name: "café/schema.json"}); err != nil || w.Close() != nil {
		t.Fatal("cannot write a tar file")
	}
	events, page := text("events.jsonl"), text("rails.html")
	return map[string][]string{
		"archive":           {text("../released/demo-v1.db")},
		"migration archive": {packed.String()},
		"migration records": {text("migration.json")},
		"WARC":              {"WARC/1.1\r\nWARC-Type: resource\r\n\r\n" + page},
		"HAR":               {`{"log": {"entries": []}}`, `{"creator": "a proxy", "log": {}}`},
		"events": {
			events, events[20:], "\x00\x00" + events,
			"[" + strings.ReplaceAll(strings.TrimSpace(events), "\n", ",\n") + "]",
		},
		"github-metadata-backup": {text("backup.json")},
		"python-github-backup":   {text("github-backup-pull.json"), text("github-backup-issue.json")},
		"page": {
			page, "HTTP/2 200\r\n\r\n" + page, "Content-Type: multipart/related; boundary=B\r\n\r\n--B\r\n\r\n" + page,
		},
		"issue": {
			`{"type": "issue", "issue": {"number": 1}}`,
			`{"number": 8, "title": "x", "html_url": "https://h/o/r/issues/8"}`,
		},
		"": {
			text("listing.txt"), text("listing.txt") + "<html>",
			`{"number": 8, "title": "An issue"}`,
			`[{"number": 1, "head": {}, "base": {}}]`, "<svg>", strings.Repeat("\x00", 600), "",
		},
	}
}

func recognisedAs(text string) (names []string) {
	start := format.OutlineOf([]byte(text))
	for _, f := range formats {
		if f.recognise(start) {
			names = append(names, f.name)
		}
	}
	return names
}

func TestEachSampleIsOfItsOwnFormatAlone(t *testing.T) {
	all := samples(t)
	// Every JSON format is also tried with every other inside its first object, as a value and as a text.
	var inner []string
	for _, text := range slices.Concat(slices.Collect(maps.Values(all))...) {
		inner = append(inner, strconv.Quote(regexp.MustCompile(`[^ -~\n]`).
			ReplaceAllString(text[:min(len(text), 2000)], "")))
		if decode.ValidJSON([]byte(text)) {
			inner = append(inner, strings.ReplaceAll(text, "\n", ""))
		}
	}
	for _, f := range formats {
		if all[f.name] == nil {
			t.Errorf("there is no sample of %s", f.name)
		}
	}
	for name, texts := range all {
		for _, text := range texts {
			variants := []string{text}
			for _, value := range inner {
				if decode.ValidJSON([]byte(text)) {
					variants = append(variants, strings.Replace(text, "{", fmt.Sprintf(`{"quoted": %s, `, value), 1))
				}
			}
			for _, variant := range variants {
				if got := strings.Join(recognisedAs(variant), " and "); got != name {
					t.Errorf("%.100q is taken for %q, want %q", variant, got, name)
				}
			}
		}
	}
}
