package main

import (
	"os"
	"testing"

	"github.com/prarchive/prarchive/store/schema"
	"github.com/prarchive/prarchive/store/storetest"
)

func TestTheManualExplainsEveryViewAndColumn(t *testing.T) {
	page, err := os.ReadFile("../../docs/schema.md")
	if err != nil || string(page) != schemaPage {
		t.Errorf("schema.md is not the manual's page (%v). Run `go generate ./cmd/prarchive`", err)
	}
	for _, view := range schema.Views() {
		columns, err := schema.Columns(t.Context(), view)
		own := sectionOf(view)
		if storetest.Must(t, err); own.about == "" || len(columns) == 0 {
			t.Errorf("docs/schema.md does not say what %s holds", view)
		}
		for _, column := range columns {
			if own.meanings[column]+sectionOf("Common columns").meanings[column] == "" {
				t.Errorf("docs/schema.md does not explain %s.%s", view, column)
			}
		}
	}
}
