package tabular_test

import (
	"strings"
	"testing"

	"github.com/prarchive/prarchive/store/storetest"
	"github.com/prarchive/prarchive/store/tabular"
)

func written(t *testing.T, format tabular.Format, options tabular.Options, values ...tabular.Value) string {
	t.Helper()
	var out strings.Builder
	w := tabular.New(&out, format, options)
	storetest.Must(t, w.Header([]string{"a", "a", "detail"}[:len(values)]))
	storetest.Must(t, w.Row(values))
	storetest.Must(t, w.Close())
	return out.String()
}

func TestFormats(t *testing.T) {
	for format, want := range map[tabular.Format]string{
		tabular.Table:    " a  a        detail\n--  -------  --------\n-1  x|\"↵<b>  {\"k\": 1}\n",
		tabular.CSV:      "a,a,detail\r\n-1,\"x|\"\"\r\n<b>\",\"{\"\"k\"\": 1}\"\r\n",
		tabular.TSV:      "a\ta\tdetail\n-1\tx|\"\\r\\n<b>\t{\"k\": 1}\n",
		tabular.JSON:     "[\n" + `{"a":-1,"a_2":"x|\"\r\n<b>","detail":{"k":1}}` + "\n]\n",
		tabular.JSONL:    `{"a":-1,"a_2":"x|\"\r\n<b>","detail":{"k":1}}` + "\n",
		tabular.Markdown: "| a | a | detail |\n| --- | --- | --- |\n| -1 | x\\|\"<br>&lt;b&gt; | {\"k\": 1} |\n",
	} {
		if got := written(t, format, tabular.Options{}, int64(-1), "x|\"\r\n<b>", `{"k": 1}`); got != want {
			t.Errorf("%s: got %q, want %q", format, got, want)
		}
	}
}

func TestNoCellRunsAsAFormula(t *testing.T) {
	for _, format := range []tabular.Format{tabular.CSV, tabular.TSV} {
		for _, text := range []string{"=1+1", "+1", "-1", "@SUM(A1)", " =1", "＝1"} {
			if got := written(t, format, tabular.Options{}, text); !strings.Contains(got, "\n'"+text) {
				t.Errorf("%s: got %q", format, got)
			}
			if got := written(t, format, tabular.Options{Raw: true}, text); !strings.Contains(got, "\n"+text) {
				t.Errorf("%s, raw: got %q", format, got)
			}
		}
	}
	got := written(t, tabular.CSV, tabular.Options{}, nil, "", "a;=1")
	if !strings.HasSuffix(got, "\n,\"\",\"a;=1\"\r\n") {
		t.Errorf("got %q", got)
	}
}

func TestControlCharactersNeverReachATerminal(t *testing.T) {
	const steering = "\x1b\x07\x08\x7f\u009b\u202e"
	for _, format := range tabular.Formats {
		got := written(t, format, tabular.Options{Width: 80}, steering, "a\rb", `{"k":"`+"\u009b"+`"}`)
		if strings.ContainsAny(got, steering) || strings.Contains(got, "a\r") {
			t.Errorf("%s: got %q", format, got)
		}
	}
}

func TestPrintableChangesOnlyWhatSteers(t *testing.T) {
	for _, c := range []struct{ text, printable, line string }{
		{"", "", ""},
		{"plain é 漢 \ufffd", "plain é 漢 \ufffd", "plain é 漢 \ufffd"},
		{"\r\na\tb\n", "\na\tb\n", "↵a b↵"},
		{"a\r\r\nb\r", "a␍\nb␍", "a␍↵b␍"},
		{"\x00\x7f\xff\u2028é", "␀\ufffd\ufffd\ufffdé", "␀\ufffd\ufffd\ufffdé"},
	} {
		if printable, line := tabular.Printable(c.text), tabular.Line(c.text); printable != c.printable ||
			line != c.line {
			t.Errorf("%q: got %q and %q", c.text, printable, line)
		}
	}
}

func TestATableIsPaddedByWidthOnScreen(t *testing.T) {
	accents := strings.Repeat("e\u0301\u0301", 50)
	for text, width := range map[string]int{
		"abc": 3, "漢字": 4, accents: 50, "a\r\nb\tc\rd": 7, "é\n\x7f": 3, strings.Repeat("\r\n", 40): 40,
		strings.Repeat("x", 500): 60, strings.Repeat("漢", 500): 60,
	} {
		want := "a" + strings.Repeat(" ", width+1) + "a  detail\n" + strings.Repeat("-", width) + "  -  ------\n" +
			tabular.Line(text) + "  z\n"
		if got := written(t, tabular.Table, tabular.Options{}, text, "z", nil); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
