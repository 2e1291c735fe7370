package page

import (
	"cmp"

	"golang.org/x/net/html"

	"github.com/prarchive/prarchive/store/model"
)

// sections reads each part of the sidebar, by its heading. They give current values only.
var sections = map[string]func(*reader, *html.Node){
	"Labels": readLabels, "Milestone": readMilestone, "Assignees": readAssignees, "Reviewers": readReviewers,
	"Development": readClosing,
}

func (r *reader) readSidebar() {
	for _, section := range r.landmarks.sidebar {
		if read, ok := sections[words(first(section, class("discussion-sidebar-heading")))]; ok {
			read(r, section)
		}
	}
}

func readLabels(r *reader, section *html.Node) {
	r.known |= model.FieldLabels
	for _, n := range within(section).Find(".IssueLabel").Nodes {
		r.Pull.Labels = append(r.Pull.Labels, model.Label{Name: labelName(n)})
	}
}

func readMilestone(r *reader, section *html.Node) {
	r.known |= model.FieldMilestone
	if n := first(section, func(n *html.Node) bool { return href(n).IsMilestone() }); n != nil {
		r.Pull.Milestone = cmp.Or(attr(n, "title"), words(n))
	}
}

func readAssignees(r *reader, section *html.Node) {
	r.known |= model.FieldAssignees
	for _, n := range within(section).Find(".assignee").Nodes {
		if account, _ := accountOf(n); account.Login != "" {
			r.Pull.Assignees = append(r.Pull.Assignees, account)
		}
	}
}

// readReviewers takes those whose review is still awaited, which a dot marks. It does not mark the field as known,
// because teams are hidden from visitors and so an empty list proves nothing.
func readReviewers(r *reader, section *html.Node) {
	for _, n := range within(section).Find("p:has(.octicon-dot-fill) .assignee").Nodes {
		if account, _ := accountOf(n); account.Login != "" {
			r.Pull.Reviewers = append(r.Pull.Reviewers, account)
		}
	}
}

func readClosing(r *reader, section *html.Node) {
	for _, n := range within(section).Find("a[href]").Nodes {
		if ref, isPull, ok := href(n).Issue(); ok && !isPull {
			r.Pull.Closes = append(r.Pull.Closes, ref)
		}
	}
}
