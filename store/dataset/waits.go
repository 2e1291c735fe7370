package dataset

import (
	"github.com/prarchive/prarchive/store/derive"
	"github.com/prarchive/prarchive/store/model"
)

// waitColumns gives the derived columns behind pr_waits.
func waitColumns() (columns []DerivedColumn) {
	for _, wait := range []struct {
		name  string
		to    func(*derive.Facts) model.Time
		needs model.List
	}{
		{"response", func(f *derive.Facts) model.Time { return f.Metrics.FirstResponseAt }, model.ListTexts},
		{"review", func(f *derive.Facts) model.Time { return f.Metrics.ReviewedAt }, model.ListTexts},
		{"last_approval", func(f *derive.Facts) model.Time { return f.Metrics.LastApprovalAt }, approved},
		{"landing", func(f *derive.Facts) model.Time { return f.Landing.At }, 0},
	} {
		for _, prefix := range []string{"wait_for_", "work_wait_for_"} {
			column := integer(prefix+wait.name, func(f *derive.Facts) *int {
				return derive.Waited(f, wait.to(f), prefix != "wait_for_")
			})
			if wait.needs != 0 {
				column = column.needing(wait.needs)
			}
			columns = append(columns, column)
		}
	}
	phase := func(name derive.PhaseName, needs model.List) DerivedColumn {
		return integer("phase_"+string(name), func(f *derive.Facts) *int { return derive.PhaseSeconds(f, name) }).
			needing(needs)
	}
	return append(columns, phase(derive.InDraft, model.ListEvents), phase(derive.BeforeReview, model.ListTexts),
		phase(derive.InReview, model.ListTexts), phase(derive.AfterReview, model.ListTexts),
		phase(derive.InQueue, model.ListEvents))
}

var prWaitsView = View{
	Name: "pr_waits",
	About: "How long each pull request waited, which is what reports go by. Time in draft is left out. " +
		"The five phases add up to the time from its opening to its landing.",
	Columns: []Column{
		repo, number,
		{"hours_to_first_response", Float, Plain, "Until `first_response_at`"},
		{"hours_to_reviewed", Float, Plain, "Until `reviewed_at`"},
		{"hours_to_last_approval", Float, Plain, "Until `last_approval_at`"},
		{"hours_to_land", Float, Plain, "Until `landed_at`"},
		{"working_hours_to_first_response", Float, Plain, "In working hours"},
		{"working_hours_to_reviewed", Float, Plain, "In working hours"},
		{"working_hours_to_last_approval", Float, Plain, "In working hours"},
		{"working_hours_to_land", Float, Plain, "In working hours"},
		{"draft_hours", Float, Plain, "In draft"},
		{"waiting_hours", Float, Plain, "Before the first review"},
		{"review_hours", Float, Plain, "From then to the last approval"},
		{"approved_hours", Float, Plain, "After that"},
		{"queue_hours", Float, Plain, "In the merge queue"},
	},
}
