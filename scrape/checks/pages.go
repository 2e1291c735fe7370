package checks

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store/model"
)

const (
	maxPage    = 100
	suitesPage = 50
	// surveyWeight is how many suites and statuses a head is expected to have.
	surveyWeight = 10
	pageInfo     = "totalCount pageInfo { hasNextPage endCursor }"
	allAttempts  = "filterBy: {checkType: ALL}"
)

// job is one head on its way to a Result.
type job struct {
	Result
	reader     *Reader
	suites     []*suite
	signs      []string // all that the survey has shown, for the digest
	unanswered int      // how many of its pages are queued or being sent
	failed     bool     // GraphQL gave no whole answer
}

// page is what one query asks about one head: a page of its survey, or else of one suite's runs.
type page struct {
	job    *job
	suite  *suite
	cursor string
}

type paged struct {
	TotalCount int `json:"totalCount"`
	PageInfo   struct {
		HasNextPage bool   `json:"hasNextPage"`
		EndCursor   string `json:"endCursor"`
	} `json:"pageInfo"`
}

type commit struct {
	Suites *struct {
		paged
		Edges []struct {
			Cursor string `json:"cursor"`
			Node   *suite `json:"node"`
		} `json:"edges"`
	} `json:"checkSuites"`
	Status struct {
		Contexts []status `json:"contexts"`
	} `json:"status"`
}

type suite struct {
	ID          string     `json:"id"`
	UpdatedAt   string     `json:"updatedAt"`
	DatabaseID  int64      `json:"databaseId"`
	CreatedAt   model.Time `json:"createdAt"`
	Conclusion  string     `json:"conclusion"`
	App         app        `json:"app"`
	WorkflowRun struct {
		Event    string `json:"event"`
		Workflow struct {
			Name string `json:"name"`
		} `json:"workflow"`
	} `json:"workflowRun"`
	Runs *struct {
		paged
		Nodes []*run `json:"nodes"`
	} `json:"checkRuns"`

	after string         // the cursor of the suite before it
	read  map[int64]bool // the ids of its runs so far
}

func (s *suite) workflowRun() workflowRun {
	return workflowRun{s.DatabaseID, s.WorkflowRun.Workflow.Name, s.WorkflowRun.Event, s.Conclusion, s.CreatedAt}
}

func after(cursor string) string {
	if cursor == "" {
		return ""
	}
	return ", after: " + strconv.Quote(cursor)
}

func (p page) selection() string {
	if p.suite != nil {
		return fmt.Sprintf("checkSuites(first: 1%s) { edges { node { id databaseId createdAt conclusion app { slug } "+
			"workflowRun { event workflow { name } } checkRuns(first: %d%s, %s) { %s nodes { "+
			"id: databaseId name conclusion started_at: startedAt completed_at: completedAt details_url: "+
			"detailsUrl } } } } }",
			after(p.suite.after), maxPage, after(p.cursor), allAttempts, pageInfo)
	}
	return fmt.Sprintf("checkSuites(first: "+
		"%d%s) { %s edges { cursor node { id updatedAt conclusion checkRuns(%s) { totalCount } } } } "+
		"status { contexts { node_id: id context state created_at: createdAt target_url: "+
		"targetUrl creator { login } } }",
		suitesPage, after(p.cursor), pageInfo, allAttempts)
}

func (p page) fetches() int {
	if p.suite != nil {
		return 2
	}
	return 1
}

func (p page) weight() int {
	if p.suite != nil {
		return 1 + min(p.suite.Runs.TotalCount-len(p.suite.read), maxPage)
	}
	return surveyWeight
}

// take adds a page's answer to its job, and gives the pages that follow from it.
func (p page) take(c *commit, errs []transport.QueryError) []page {
	j := p.job
	for _, e := range errs {
		denied := e.Type == "FORBIDDEN" || e.Type == "INSUFFICIENT_SCOPES"
		switch {
		// Names of apps and workflows need further permissions. The checks are complete without them.
		case slices.Contains(e.Path, "workflowRun") || slices.Contains(e.Path, "app") ||
			slices.Contains(e.Path, "creator"):
		case denied:
			j.Refusal = "GitHub answered: " + e.Message
		default:
			j.failed = true
		}
	}
	if p.suite != nil {
		return p.takeRuns(c)
	}
	return p.takeSurvey(c)
}

// fallShort notes that an answer lacks something. Unless GitHub has said that it withholds it, REST is asked instead.
func (j *job) fallShort() []page {
	j.failed = j.failed || j.Refusal == ""
	return nil
}

func (p page) takeSurvey(c *commit) []page {
	j := p.job
	if c == nil {
		return j.endSurvey() // GitHub has collected the commit.
	}
	for _, s := range c.Status.Contexts {
		j.Checks, j.signs = append(j.Checks, s.check()), append(j.signs, s.NodeID, s.State)
	}
	if c.Suites == nil {
		return j.fallShort()
	}
	before := p.cursor
	for _, edge := range c.Suites.Edges {
		s := edge.Node
		if s == nil || s.Runs == nil ||
			slices.ContainsFunc(j.suites, func(known *suite) bool { return known.ID == s.ID }) {
			return j.fallShort()
		}
		s.after, s.read, before = before, map[int64]bool{}, edge.Cursor
		j.suites, j.signs = append(j.suites, s), append(j.signs, s.ID, s.UpdatedAt, strconv.Itoa(s.Runs.TotalCount))
	}
	switch {
	case c.Suites.PageInfo.HasNextPage && len(c.Suites.Edges) > 0:
		return []page{{job: j, cursor: c.Suites.PageInfo.EndCursor}}
	case len(j.suites) < c.Suites.TotalCount:
		return j.fallShort()
	}
	return j.endSurvey()
}

func (j *job) endSurvey() (next []page) {
	// A run can change its result in place, and then only the pull request's own state of checks shows it.
	j.Digest = source.Fingerprint(model.GraphQL, append(j.signs, j.Head.Basis)...)
	j.Unchanged = j.Digest == j.Head.Last.Digest && j.Head.Last.Refusal == ""
	if j.Unchanged {
		return nil
	}
	for _, s := range j.suites {
		if _, ended := s.workflowRun().neverStarted(""); ended || s.Runs.TotalCount > 0 {
			next = append(next, page{job: j, suite: s})
		}
	}
	return next
}

func (p page) takeRuns(c *commit) []page {
	j := p.job
	if c == nil || c.Suites == nil || len(c.Suites.Edges) != 1 {
		return j.fallShort()
	}
	s, before := c.Suites.Edges[0].Node, len(p.suite.read)
	if s == nil || s.ID != p.suite.ID || s.Runs == nil {
		return j.fallShort()
	}
	for _, r := range s.Runs.Nodes {
		if r != nil && r.ID != 0 {
			check := r.check()
			check.App, check.Workflow = s.App.Slug, s.WorkflowRun.Workflow.Name
			check.Event, check.Suite = s.WorkflowRun.Event, s.DatabaseID
			j.Checks, p.suite.read[r.ID] = append(j.Checks, check), true
		}
	}
	if check, ok := s.workflowRun().neverStarted(s.App.Slug); ok && s.Runs.TotalCount == 0 {
		j.Checks = append(j.Checks, check)
	}
	switch {
	case s.Runs.PageInfo.HasNextPage && len(p.suite.read) > before:
		return []page{{j, p.suite, s.Runs.PageInfo.EndCursor}}
	case len(p.suite.read) < s.Runs.TotalCount:
		return j.fallShort()
	}
	return nil
}
