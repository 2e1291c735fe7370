package dataset

import (
	"bytes"
	"cmp"
	_ "embed"
	"flag"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"text/template"
)

//go:embed page.md.tmpl
var pageTemplate string

// writePage writes the manual's page on the schema.
func writePage(to io.Writer) error {
	page := template.Must(template.New("page").Funcs(template.FuncMap{
		"named": func(v View) string {
			var names []string
			for _, c := range v.Columns {
				if isPlain(c) || slices.Contains(common, c) {
					names = append(names, "`"+c.Name+"`")
				}
			}
			return strings.Join(names, ", ")
		},
		"explained": func(v View) []Column {
			return slices.DeleteFunc(slices.Clone(v.Columns), func(c Column) bool {
				return isPlain(c) || slices.Contains(common, c)
			})
		},
	}).Parse(pageTemplate))
	return page.Execute(to, struct {
		Common   []Column
		Datasets []Dataset
	}{common, All})
}

// isPlain reports whether a column's meaning adds little to its name: it is one short phrase, and names no value.
func isPlain(c Column) bool {
	account, _, _ := strings.Cut(strings.Replace(c.Name, "_type", "_id", 1), "_id")
	return c == idOf(account) || c == typeOf(account) ||
		len(strings.Fields(c.Meaning)) <= 6 && !strings.ContainsAny(c.Meaning, "`[.") &&
			!strings.Contains(c.Meaning, "NULL")
}

// common lists the columns that the manual explains once for all views.
var common = []Column{
	repo, number, githubID, occurredAt,
	actor, idOf("actor"), typeOf("actor"), author, idOf("author"), typeOf("author"), authorIsBot,
}

var update = flag.Bool("update", false, "write docs/schema.md")

func TestTheManualHasThePage(t *testing.T) {
	const path = "../../docs/schema.md"
	var page bytes.Buffer
	err := writePage(&page)
	if err == nil && *update {
		err = os.WriteFile(path, page.Bytes(), 0o600)
	}
	manual, readErr := os.ReadFile(path)
	if err := cmp.Or(err, readErr); err != nil || !bytes.Equal(manual, page.Bytes()) {
		t.Errorf("docs/schema.md is not what the datasets say (%v). Run `go generate ./store/dataset`", err)
	}
}
