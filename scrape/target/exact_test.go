package target_test

import (
	"testing"

	"github.com/prarchive/prarchive/scrape/target"
)

func TestParseExactTakesOnlyWhatItUnderstandsWhole(t *testing.T) {
	const web = "https://github.com/"
	for text, want := range map[string]string{
		"o/r": "o/r", "o/r~12": "o/r~12", "o/r#1": "o/r#1", "o/r#1#r5": "o/r#1r5", web + "o/r/": "o/r",
		"git@github.com:o/r.git":  "o/r",
		"<" + web + "o/r/pull/1>": "o/r#1", web + "o/r/pull/1/files?w=1#r5": "o/r#1r5",
		"github.com/o/r/pull/1#event-7": "o/r#1event-7",
	} {
		if got, err := target.ParseExact(text); err != nil || got.String()+got.Anchor != want {
			t.Errorf("%s: got %v and %v, want %s", text, got, err, want)
		}
	}
	for _, text := range []string{
		"o/r#", "o/r/", "o//r", "o/r#1#", "o/r#0", "o/r?x", "o/r/pull/", web + "o/r#readme", web + "o/r#",
		web + "o/r?tab=readme", web + "o/r/commit/356a192",
		web + "o/r/blob/main/a.go", web + "o/r/issues/new", web + "o/r/pulls", web + "o/r/pull/1/files",
		web + "o/r/pull/1/commits/356a192",
		web + "o/r/pull/1.diff", web + "o/r/pull/1#", web + "o/r/pull/1/commits/356a192#r5",
		web + "o/r/releases/tag/v1",
		"https://api.github.com/repos/o/r/pulls/comments/5", "https://api.github.com/repos/o/r/issues/1/comments",
	} {
		if got, err := target.ParseExact(text); err == nil {
			t.Errorf("%s was taken for %v", text, got)
		}
	}
}
