package web

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/prarchive/prarchive/cmd/prarchive/web/internal/draw"
	"github.com/prarchive/prarchive/store/facts"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/story"
)

type pullPage struct {
	*story.Story
	Description story.Entry
	Strip       *draw.Strip
	AtMerge     []check
	Chosen      string // the date control's value
	ShowQuiet   bool
	Quiet       int // entries that GitHub's page leaves out too
}

func (s *server) pull(v *request) error {
	number, err := strconv.Atoi(v.PathValue("number"))
	if err != nil {
		return errNoPage
	}
	at, err := v.moment("at", true)
	if err != nil {
		return err
	}
	pull, err := s.archive.Story(v.Context(), model.Ref{Repo: v.repo.Name, Number: number}, at)
	if err != nil {
		return err
	}
	page := pullPage{
		Story: pull, Strip: draw.NewStrip(pull), AtMerge: checksOf(pull.Audit), Chosen: string(at[:min(len(at), len("2006-01-02T15:04"))]), ShowQuiet: v.FormValue("all") != "",
		Description: story.Entry{Anchor: model.PullAnchor, Kind: model.Commented, OccurredAt: pull.CreatedAt, Actor: pull.Author, Summary: "opened this", Text: pull.Text},
	}
	for _, e := range pull.Timeline {
		if e.Quiet() {
			page.Quiet++
		}
	}
	return render(v, http.StatusOK, "pull", pull.Title+" · #"+strconv.Itoa(number), page)
}

// check is one line of what stood at the merge.
type check struct {
	Text    string
	Notable bool // an auditor would look twice
}

func checksOf(a facts.Audit) (checks []check) {
	add := func(count *int, ifNone, ifSome string) {
		if count != nil && *count > 0 {
			checks = append(checks, check{ifSome, true})
		} else if count != nil && ifNone != "" {
			checks = append(checks, check{Text: ifNone})
		}
	}
	switch {
	case a.Approvals == nil:
	case *a.Approvals == 0:
		checks = append(checks, check{"No approval by another person", true})
	default:
		checks = append(checks, check{Text: "Approved by " + strings.ReplaceAll(a.Approvers, ",", ", ")})
		if a.ApprovedHead != nil && *a.ApprovedHead == 0 {
			checks = append(checks, check{"No approval was of the merged head", true})
		}
	}
	add(a.PushedAfterApproval, "No push after the last approval", "Pushed after the last approval")
	add(a.ChangeRequests, "", "A change request stood")
	add(a.UnresolvedThreads, "", "Threads are unresolved")
	add(a.SelfMerged, "", "Merged by its author")
	add(a.ApproverCommitted, "", "An approver also committed")
	return checks
}
