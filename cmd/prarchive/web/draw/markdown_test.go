package draw

import (
	"strings"
	"testing"
)

var noArchive = Links{
	Anchor:    "c1",
	Copy:      func(string) (Copy, bool) { return Copy{}, false },
	Address:   func(link string) string { return link },
	Reference: func(text string) string { return "/" + strings.ReplaceAll(text, "#", "-") },
}

func TestMarkdown(t *testing.T) {
	for text, want := range map[string]string{
		"Run it on <file> **now**":           "<p>Run it on &lt;file&gt; <strong>now</strong></p>",
		"a <title> b\n\n*c*":                 "&lt;title&gt; b</p>\n<p><em>c</em>",
		"vector<T> and <?x> <input> <video>": "vector&lt;T&gt; and &lt;?x&gt; &lt;input&gt; &lt;video&gt;",
		"<div>\nleft <open":                  "left &lt;open",
		"a <!-- a template's hint --> b":     "<p>a  b</p>",
		"Ship it :tada: :no_such_code:":      "🎉 :no_such_code:",
		"```suggestion\nx := <1>\n```": "<figcaption>Suggested change</figcaption><pre><ins>x " +
			":= &lt;1&gt;\n</ins>",
		"See[^a]\n\n[^a]: The note": `<sup id="note-c1-fnref-1"><a href="#note-c1-fn-1"`,
		`<li id="note-x">y</li>`:    "<li>y</li>",
		"o/r#1 `#2`":                `>o/r#1</a> <code>#2</code>`,
	} {
		if got := Markdown(text, noArchive); !strings.Contains(string(got), want) {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}
