package source_test

import (
	"encoding/base64"
	"testing"

	"github.com/prarchive/prarchive/scrape/source"
)

func TestDatabaseID(t *testing.T) {
	legacy := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	packed := func(text string) string { return "XE_" + base64.RawURLEncoding.EncodeToString([]byte(text)) }
	for id, want := range map[string]int64{
		legacy("011:ClosedEvent8589934593"):                        1<<33 + 1,
		legacy("09:ProjectV242"):                                   42,
		legacy("06:Commit1:abc"):                                   0,
		legacy("099:Short1"):                                       0,
		packed("\x92\x00\x05"):                                     5,
		packed("\x92\x00\xce\xff\xff\xff\xff"):                     1<<32 - 1, // its base64 has underscores
		packed("\x93\x00\x01\xcf\x00\x00\x00\x02\x00\x00\x00\x01"): 1<<33 + 1,
		packed("\x93\x00\x01\xa3abc"):                              0,
		packed("\x93\x00"):                                         0,
		"":                                                         0,
	} {
		if got := source.DatabaseID(id); got != want {
			t.Errorf("DatabaseID(%q) = %d, want %d", id, got, want)
		}
	}
}

func TestDetailHasNoNULAndKeepsBackslashes(t *testing.T) {
	detail := source.CommentDetail{Minimized: "\x00\x00 \\u0000"}
	if got, want := source.Detail(&detail), `{"minimized":"\ufffd\ufffd \\u0000"}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
