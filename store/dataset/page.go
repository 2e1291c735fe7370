package dataset

import (
	_ "embed"
	"io"
	"slices"
	"strings"
	"text/template"
)

//go:embed page.md.tmpl
var pageTemplate string

// Page writes the manual's page on the schema. A test holds docs/schema.md to it, and `go generate` updates that file.
//
//go:generate go test -run TestTheManualHasThePage -update
func Page(to io.Writer) error {
	page := template.Must(template.New("page").Funcs(template.FuncMap{
		"common": func(v View) string {
			var names []string
			for _, c := range v.Columns {
				if slices.Contains(common, c) {
					names = append(names, "`"+c.Name+"`")
				}
			}
			return strings.Join(names, ", ")
		},
		"own": func(v View) []Column {
			return slices.DeleteFunc(slices.Clone(v.Columns), func(c Column) bool { return slices.Contains(common, c) })
		},
	}).Parse(pageTemplate))
	return page.Execute(to, struct {
		Common   []Column
		Datasets []Dataset
	}{common, All})
}
