// Package revert finds reverts, for which GitHub has no event.
//
// ClaimsOf reads what one pull request says about reverts, in its title, description, branch and commits. An Index then
// looks up what all those claims point to, and Resolve turns them into links. Because it weighs all claims together,
// the result does not depend on the order in which things were archived.
package revert

import (
	"slices"
	"strconv"
	"strings"

	"github.com/prarchive/prarchive/store/derive"
	"github.com/prarchive/prarchive/store/model"
)

// Evidence is what a link rests on.
type Evidence string

// The kinds of evidence.
const (
	Button    Evidence = "button"          // "Reverts owner/repo#N", as the Revert button and Flutter's bot write it
	Branch    Evidence = "branch"          // the button's revert-N-... branch
	Message   Evidence = "commit"          // a commit's message
	Title     Evidence = "title"           // the pull request's title
	Prose     Evidence = "prose"           // a sentence such as "This reverts PR #12"
	Bot       Evidence = "bot"             // a merge bot's message or comment
	Reference Evidence = "cross-reference" // the title under which the target's timeline shows it
	Reland    Evidence = "reland"          // it brings back what the target had reverted
	Backport  Evidence = "backport"        // it is the backport of a revert
	Patch     Evidence = "patch"           // its code is the inverse of the target's
)

// Pointer is one statement of what is reverted: a pull request, a commit, a title, or several of these.
type Pointer struct {
	Evidence Evidence  `json:"evidence"`
	Ref      model.Ref `json:"ref,omitzero"`
	Sure     bool      `json:"sure,omitzero"` // Ref is a pull request, archived or not
	SHA      string    `json:"sha,omitzero"`  // may be short
	Title    string    `json:"title,omitzero"`
	Cut      bool      `json:"cut,omitzero"` // Title is only the start
	Branch   string    `json:"branch,omitzero"`
	Partial  bool      `json:"partial,omitzero"`
	Reland   bool      `json:"reland,omitzero"` // it names what is brought back, not what is undone
}

// Commit is a commit that says that it reverts something.
type Commit struct {
	SHA      string     `json:"sha,omitzero"`
	At       model.Time `json:"at,omitzero"`
	Pointers []Pointer  `json:"pointers"`
	Titled   bool       `json:"titled,omitzero"`   // its first line says so
	Squashes int        `json:"squashes,omitzero"` // the pull request whose squash merge it is
}

// Mention is another pull request whose title, in a cross-reference, says that it reverts this one.
type Mention struct {
	Ref     model.Ref  `json:"ref"`
	At      model.Time `json:"at,omitzero"`
	Merged  bool       `json:"merged,omitzero"`
	Partial bool       `json:"partial,omitzero"`
}

// Claims is all that one pull request's record says about reverts.
type Claims struct {
	Pointers []Pointer `json:"pointers,omitempty"` // those in its title, description and branch
	Commits  []Commit  `json:"commits,omitempty"`  // its own commits that revert something
	Pushed   []Commit  `json:"pushed,omitempty"`   // reverting commits elsewhere in its repository that refer to it
	Mentions []Mention `json:"mentions,omitempty"`
}

func headlineOf(it *model.Item) (headline, rest string) {
	if it.Body == "" {
		return model.DetailOf[model.MentionDetail](it).Headline, ""
	}
	headline, rest, _ = strings.Cut(it.Body, "\n")
	return strings.TrimSpace(headline), rest
}

func isMerge(headline string) bool { return strings.HasPrefix(headline, "Merge ") }

// ClaimsOf reads a record.
func ClaimsOf(r *model.Record) (c Claims) {
	p, repo := &r.Pull, r.Repo.Name
	if speaksOfReverts(p.Title) {
		c.Pointers = readTitle(p.Title, repo, Title)
	}
	// A dependency bump quotes what was reverted upstream.
	if found := readText(p.Body, repo, false); len(found) > 0 && !bump.MatchString(p.Title) {
		c.Pointers = append(c.Pointers, found...)
	}
	if m := buttonBranch.FindStringSubmatch(p.HeadRef); m != nil {
		number, _ := strconv.Atoi(m[1])
		c.Pointers = append(c.Pointers, Pointer{
			Evidence: Branch, Ref: model.Ref{Repo: repo, Number: number}, Branch: m[2],
		})
	}
	for i := range r.Items {
		if it := &r.Items[i]; it.GoneAt == 0 {
			c.readItem(r, it)
		}
	}
	c.keepWithOwnRepo(r)
	return c
}

// keepWithOwnRepo replaces the former names of the record's repository, which may by now be another repository's.
func (c *Claims) keepWithOwnRepo(r *model.Record) {
	lists := [][]Pointer{c.Pointers}
	for _, commit := range slices.Concat(c.Commits, c.Pushed) {
		lists = append(lists, commit.Pointers)
	}
	for _, pointers := range lists {
		for i := range pointers {
			if r.HasName(pointers[i].Ref.Repo) {
				pointers[i].Ref.Repo = r.Repo.Name
			}
		}
	}
}

func (c *Claims) readItem(r *model.Record, it *model.Item) {
	switch it.Kind {
	case model.Committed:
		if commit := readCommit(it, r.Repo.Name); len(commit.Pointers) > 0 {
			c.Commits = append(c.Commits, commit)
		}
	case model.Referenced:
		c.readPushed(r, it)
	case model.CrossReferenced:
		c.readMention(r, it)
	case model.Commented:
		if r.Rules.IsBot(it.Actor) && strings.Contains(it.Body, "your PR has been successfully reverted") {
			c.Pushed = append(c.Pushed, Commit{
				At: it.OccurredAt, Titled: true, Pointers: []Pointer{{Evidence: Bot, Ref: r.Ref(), Sure: true}},
			})
		}
	}
}

// PushedClaims reads a commit that was pushed straight to a branch.
func PushedClaims(repo string, c model.Commit) (claims Claims) {
	commit := readCommit(&model.Item{Subject: c.SHA, Body: c.Message, OccurredAt: c.CommittedAt}, repo)
	if len(commit.Pointers) > 0 {
		commit.Squashes = 0 // The branch has shown that no pull request brought it.
		claims.Pushed = []Commit{commit}
	}
	return claims
}

// readCommit reads a commit's message. It passes over merge commits, whose messages can quote a whole description.
func readCommit(it *model.Item, repo string) Commit {
	headline, rest := headlineOf(it)
	if isMerge(headline) {
		return Commit{}
	}
	commit := Commit{SHA: it.Subject, Pointers: readText(rest, repo, true)}
	if speaksOfReverts(headline) {
		byTitleBefore := readTitle(headline, repo, Message)
		commit.Pointers = append(commit.Pointers, byTitleBefore...)
		commit.Titled = len(byTitleBefore) > 0 || strings.HasPrefix(headline, "Revert \"")
	}
	if len(commit.Pointers) > 0 || commit.Titled {
		commit.At = it.Earliest()
		_, commit.Squashes = cutSquash(headline)
	}
	return commit
}

func (c *Claims) readPushed(r *model.Record, it *model.Item) {
	commit := readCommit(it, r.Repo.Name)
	if len(commit.Pointers) == 0 && !commit.Titled {
		return
	}
	detail := model.DetailOf[model.MentionDetail](it)
	if it.Body == "" {
		// A listing cuts the first line at its first link, but shows what the message links to.
		for _, sha := range detail.Commits {
			commit.Pointers = append(commit.Pointers, Pointer{Evidence: Message, SHA: sha})
		}
		if i := slices.IndexFunc(detail.Numbers, func(n int) bool { return n != r.Pull.Number }); i >= 0 {
			commit.Squashes = detail.Numbers[i]
		}
	}
	// A revert in somebody's fork has reverted nothing here.
	if len(commit.Pointers) > 0 && (detail.Repo == "" || r.HasName(detail.Repo)) {
		c.Pushed = append(c.Pushed, commit)
	}
}

func (c *Claims) readMention(r *model.Record, it *model.Item) {
	detail := model.DetailOf[model.ReferenceDetail](it)
	from, ok := model.ParseRef(it.Subject)
	if !ok || !speaksOfReverts(detail.Title) || !detail.PullRequest || !r.HasName(from.Repo) {
		return
	}
	from.Repo = r.Repo.Name
	for _, p := range readTitle(detail.Title, from.Repo, Reference) {
		undoes := !p.Reland && (p.Ref.Number == r.Pull.Number || p.Ref.Number == 0 && p.names(r.Pull.Title))
		if undoes || p.Reland && p.Title != "" && r.Pull.Title == `Revert "`+p.Title+`"` {
			c.Mentions = append(c.Mentions, Mention{
				Ref: from, At: it.Earliest(), Merged: detail.State == model.Merged, Partial: p.Partial,
			})
		}
	}
}

// names reports whether the pointer names this title. Backticks do not count, because listings and pages drop them.
func (p Pointer) names(title string) bool {
	own, title := plainTitle(p.Title), plainTitle(title)
	return own != "" && (own == title || p.Cut && len(own) >= titleKeyLength && strings.HasPrefix(title, own))
}

func plainTitle(title string) string {
	return strings.TrimSpace(strings.ReplaceAll(strings.TrimPrefix(title, derive.BorsMark), "`", ""))
}

const hashLength = 12

// Hashes lists a pull request's commits, shortened. One that was force-pushed away or is a merge is marked with "-".
func Hashes(r *model.Record) string {
	var list strings.Builder
	for i := range r.Items {
		if it := &r.Items[i]; it.Kind == model.Committed {
			if headline, _ := headlineOf(it); it.GoneAt != 0 || isMerge(headline) {
				list.WriteByte('-')
			}
			list.WriteString(it.Subject[:min(len(it.Subject), hashLength)] + " ")
		}
	}
	return strings.TrimSpace(list.String())
}
