package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/prarchive/prarchive/cmd/prarchive/brief"
	"github.com/prarchive/prarchive/scrape/target"
	"github.com/prarchive/prarchive/scrape/why"
	"github.com/prarchive/prarchive/store/read"
	"github.com/prarchive/prarchive/store/story"
)

const whyHelp = `Call this first when the question is about a piece of code: why a line or a check is there, who ` +
	`reviewed it, what else was tried. It gives the pull requests that made that code, the review threads on it, and ` +
	`the attempts that were closed or reverted. A few lines or one function give a sharper answer than a whole file.`

type whyInput struct {
	Place string `json:"place" jsonschema:"PATH, PATH:LINE, PATH:LINE-LINE, PATH:FUNCTION, or a file's GitHub address"`
	Repo  string `json:"repo,omitempty" jsonschema:"owner/name, if the archive has several and this is not its clone"`
	Limit *int   `json:"limit,omitempty" jsonschema:"how many of each list, the newest first; 0 for all; 10 by default"`
	Paged
}

func (t Tools) why(ctx context.Context, in whyInput) (string, error) {
	place, err := why.ParsePlace(in.Place)
	if err != nil {
		return "", err
	}
	t.Repo = cmp.Or(in.Repo, t.Repo)
	answer, err := t.Ask(ctx, place, max(*cmp.Or(in.Limit, new(10)), 0))
	return brief.Why(answer, "limit 0 gives all, and show gives one pull request in full"), err
}

const searchHelp = `Find what was said anywhere: in titles, descriptions, comments, reviews, commit messages and ` +
	`closed issues. Use it for "was this discussed or tried?" and "who objected?". All words must occur in one text, ` +
	`so use few. It takes "a phrase", a prefix*, and GitHub's qualifiers, such as is:merged, is:unmerged, ` +
	`author:NAME, path:src/, repo:OWNER/NAME and number:12, which looks inside one pull request.`

type searchInput struct {
	Query string `json:"query" jsonschema:"words, and qualifiers that choose pull requests"`
	Limit int    `json:"limit,omitempty" jsonschema:"how many hits; 20 by default"`
	Paged
}

func (t Tools) search(ctx context.Context, in searchInput) (string, error) {
	const most = 1000
	search := read.Search{History: t.History, Limit: min(cmp.Or(max(in.Limit, 0), 20), most)}
	err := search.AddText(in.Query)
	if err == nil && !t.History {
		err = search.Filter.AddOnlyQualifiers("-is:gone")
	}
	if err != nil {
		return "", err
	}
	var said brief.Text
	hits, err := t.Archive.Search(ctx, search)
	search.AnyWord = err == nil && len(hits.List) == 0 && len(search.Words) > 1
	if search.AnyWord {
		said.Say("No text has all of those words. These are the best that have some:")
		hits, err = t.Archive.Search(ctx, search)
	}
	if err != nil {
		return "", err
	}
	host, err := t.Archive.Host(ctx)
	return said.String() + brief.Hits(host, hits), err
}

const showHelp = `Read one pull request: its description, approvals, backports, reverts and closed issues, and ` +
	`then every comment and review thread in order. A long one takes several pages, so try brief first, or ` +
	`search with number:N.`

type showInput struct {
	Pull  string `json:"pull" jsonschema:"owner/repo#N or its address; in an archive of one repository, the number"`
	Brief bool   `json:"brief,omitempty" jsonschema:"only what it was for, what came of it, and who took part"`
	Paged
}

func (t Tools) show(ctx context.Context, in showInput) (_ string, err error) {
	ref, ok := target.ParsePull(in.Pull)
	if !ok {
		return "", errors.New("name a pull request, as owner/repo#N or by its address")
	}
	if ref.Repo, err = t.Archive.OnlyRepo(ctx, cmp.Or(ref.Repo, t.Repo)); err != nil {
		return "", fmt.Errorf("%w, as in owner/repo#%d", err, ref.Number)
	}
	var s *story.Story
	if t.History {
		s, err = t.Archive.Story(ctx, ref, "")
	} else {
		s, err = t.Archive.PublishedStory(ctx, ref)
	}
	switch {
	case err != nil:
		return "", err
	case in.Brief:
		return brief.Summary(s), nil
	}
	return brief.Story(s), nil
}
