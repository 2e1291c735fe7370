package export

import (
	"slices"
	"strings"
)

// columnType is what a column holds. SQLite's views do not say, but a name means the same in all of them.
type columnType int

const (
	text columnType = iota
	integer
	float
	boolean
	timestamp
)

var (
	booleans = strings.Fields(`draft reverted resolved landed partial standing inferred author_is_bot force_pushed_after_approval
		approved_head self_merged pushed_after_approval approver_committed has_gaps`)
	integers = strings.Fields(`id number seq line count additions deletions changed_files lines_changed pulls requests units
		approvals bot_approvals change_requests unresolved_threads review_rounds force_pushes commits human_comments bot_comments`)
)

func typeOf(column string) columnType {
	switch {
	case strings.HasSuffix(column, "_at") || column == "until":
		return timestamp
	case slices.Contains(booleans, column):
		return boolean
	case slices.Contains(integers, column) || strings.HasSuffix(column, "_id") || strings.HasSuffix(column, "_number"):
		return integer
	case strings.HasPrefix(column, "hours"):
		return float
	}
	return text
}
