package export

import (
	"slices"
	"strings"
)

// columnType is what a column holds.
type columnType int

const (
	text columnType = iota
	integer
	float
	boolean
	timestamp
	blob
)

var (
	booleans = strings.Fields(`draft reverted resolved landed partial standing inferred author_is_bot force_pushed_after_approval
		approved_head self_merged pushed_after_approval approver_committed has_gaps actor_is_bot insider`)
	integers = strings.Fields(`id number seq count size lines_changed`)
)

// typeOf goes by a column's name first, since SQLite knows no type for a column that a view computes.
// A name means the same in every view.
func typeOf(column, declared string) columnType {
	switch {
	case strings.HasSuffix(column, "_at") || column == "until":
		return timestamp
	case declared == "BOOLEAN" || slices.Contains(booleans, column):
		return boolean
	case declared == "INTEGER" || slices.Contains(integers, column) || strings.HasSuffix(column, "_id") || strings.HasSuffix(column, "_number"):
		return integer
	case column == "content":
		return blob
	case strings.Contains(column, "hours"):
		return float
	}
	return text
}
