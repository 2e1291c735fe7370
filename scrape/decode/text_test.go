package decode_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"

	"github.com/prarchive/prarchive/scrape/decode"
)

func TestTextIsReadInTheEncodingThatItDeclares(t *testing.T) {
	for name, c := range map[string]struct {
		text    string
		savedAs encoding.Encoding
	}{
		"meta charset": {`<meta charset="windows-1251">Привет`, charmap.Windows1251},
		"http-equiv": {
			`<meta http-equiv="Content-Type" content="text/html; charset=Shift_JIS">日本語`, japanese.ShiftJIS,
		},
		"a mark that overrules the tag": {
			`<meta charset="windows-1251">Привет`, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		},
		"UTF-8 with a mark":          {`{"body": "é"}`, unicode.UTF8BOM},
		"UTF-8 that starts in ASCII": {strings.Repeat("a", 5000) + "é", unicode.UTF8},
		"UTF-8 with an outdated tag": {`<meta charset="windows-1251">Привет`, unicode.UTF8},
		"nothing declared":           {"café", charmap.Windows1252},
	} {
		file, err := c.savedAs.NewEncoder().String(c.text)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := decode.ReadText(strings.NewReader(file), 1<<20); err != nil || string(got) != c.text {
			t.Errorf("%s: got %.60q and %v", name, got, err)
		}
	}
}

func TestThePageInAnMHTMLFileHasAnEncodingOfItsOwn(t *testing.T) {
	const file = "Content-Type: multipart/related; boundary=B\r\n\r\n--B\r\nContent-Type: text/html\r\n" +
		"Content-Transfer-Encoding: quoted-printable\r\n\r\n<meta charset=3Dwindows-1251>=E4=E0\r\n--B--\r\n"
	if got := string(decode.Unwrap([]byte(file))); got != "<meta charset=windows-1251>да" {
		t.Errorf("got %q", got)
	}
}

func TestPeekingLeavesTheInputWhole(t *testing.T) {
	var packed bytes.Buffer
	text := strings.Repeat("some text ", 10000)
	w := gzip.NewWriter(&packed)
	if _, err := io.WriteString(w, text); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	start, whole := decode.Peek(&packed, 9)
	if got, err := decode.ReadText(whole, 1<<20); string(start) != "some text" || string(got) != text {
		t.Errorf("got %q, then %d bytes and %v", start, len(got), err)
	}
}
