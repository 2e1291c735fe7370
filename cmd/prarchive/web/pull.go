package web

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/prarchive/prarchive/cmd/prarchive/web/draw"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/report"
	"github.com/prarchive/prarchive/store/story"
)

type pullPage struct {
	*story.Story
	Description story.Entry
	Strip       *draw.Strip
	Tab         string   // "", files, commits or checks
	Path        string   // of the conversation
	Changes     *changes // of the files tab
	Facts       []story.Fact
	Notable     int           // how many of the facts after the first an auditor would look at twice
	Commits     []story.Entry // those that the tab shows
	Standing    []string      // whose approvals stand
	Chosen      string        // the date control's value
	JustBefore  string        // the last second before it landed
	ShowQuiet   bool
	Quiet       int  // entries that GitHub's page leaves out too
	FromList    bool // the request's query is that of the list that led here
	anchors     map[string]bool
}

// Has reports whether the page has an anchor.
func (p pullPage) Has(anchor string) bool { return p.anchors[anchor] }

var tabs = map[string]string{"files": "files", "changes": "files", "commits": "commits", "checks": "checks"}

func (s *server) pull(v *request) error {
	digits, extension, _ := strings.Cut(v.PathValue("number"), ".")
	number, err := strconv.Atoi(digits)
	if err != nil || v.repo.Name == "" {
		return errNoPage
	}
	if extension == "diff" || extension == "patch" {
		return v.redirect(fmt.Sprintf("%s/pull/%d/files", v.base(), number))
	}
	at, err := v.moment("at", model.Period.Moment)
	if err != nil {
		return err
	}
	pull, err := s.archive.Story(v.Context(), model.Ref{Repo: v.repo.Name, Number: number}, at)
	if err != nil {
		return err
	}
	return s.showPull(v, pull, v.PathValue("tab"))
}

// showPull draws a tab, whose name may be followed by a commit or a range of them.
func (s *server) showPull(v *request, pull *story.Story, tab string) (err error) {
	tab, hashes, _ := strings.Cut(tab, "/")
	page := pullPage{
		Story: pull, Strip: draw.NewStrip(pull), Standing: standing(pull), Tab: tabs[tab],
		Path: pull.PullPath(), Facts: pull.Evidence(),
		Chosen: strings.TrimSuffix(string(pull.At), "Z"), ShowQuiet: v.query.Has("all"),
		Description: story.Entry{
			Anchor: model.PullAnchor, Kind: model.Commented, OccurredAt: pull.CreatedAt, Actor: pull.Author,
			Summary: "opened this", Text: pull.Text, Aliases: []string{fmt.Sprint("issue-", pull.ID)},
		},
		anchors: addAliases(pull),
	}
	for _, e := range pull.Timeline {
		if e.Quiet() {
			page.Quiet++
		}
		if e.Kind == model.Committed {
			page.Commits = append(page.Commits, e)
		}
	}
	for i, fact := range page.Facts {
		if i > 0 && fact.Notable {
			page.Notable++
		}
	}
	if page.Tab == "files" || page.Tab == "commits" && hashes != "" {
		if page.Changes, err = s.changes(v, pull, hashes, page.Tab == "commits"); err != nil {
			return err
		}
	}
	if l := pull.Landing; l != nil && l.At != "" && !l.OnlyDay && l.At.Add(-time.Second) >= pull.CreatedAt {
		page.JustBefore = string(l.At.Add(-time.Second))
	}
	v.query = url.Values{}
	if from, err := url.Parse(v.Referer()); err == nil && from.Host == v.Host && from.Path == v.base()+"/pulls" {
		v.query, page.FromList = from.Query(), from.RawQuery != ""
		v.dates = report.Opened
	}
	return render(v, http.StatusOK, "pull", pull.Title+" · #"+strconv.Itoa(pull.Number), page)
}

// standing lists the people whose approval stands, and says if they approved only earlier code.
func standing(pull *story.Story) (names []string) {
	current := map[string]bool{}
	for _, a := range pull.Approvals {
		if a.Stands() {
			current[a.Approver] = current[a.Approver] || a.SHA == pull.Head || a.SHA == "" || pull.Head == "" ||
				a.Bearing == "covers"
		}
	}
	for _, name := range slices.Sorted(maps.Keys(current)) {
		if !current[name] {
			name += " (of an earlier head)"
		}
		names = append(names, name)
	}
	return names
}

// addAliases gives review comments the other anchors by which GitHub names them. It returns the entries' own anchors.
func addAliases(pull *story.Story) map[string]bool {
	anchors := map[string]bool{}
	for e := range pull.Entries {
		anchors[e.Anchor] = true
	}
	for e := range pull.Entries {
		if e.Kind != model.ReviewComment || len(e.Threads) > 0 {
			continue
		}
		e.Aliases = []string{fmt.Sprint("r", e.ID), fmt.Sprint("discussion-diff-", e.ID)}
		// A review that holds only a reply is in no timeline.
		if review := model.NewItem(model.Reviewed, e.ReviewID).Anchor; e.ReviewID != 0 && !anchors[review] {
			e.Aliases, anchors[review] = append(e.Aliases, review), true
		}
	}
	return anchors
}
