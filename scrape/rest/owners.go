package rest

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/scrape/transport"
)

// ErrPartialList comes with a list of repositories from which GitHub has left some out.
var ErrPartialList = errors.New("single sign-on hides some of its repositories from this token. " +
	"Authorise the token for that organisation")

// Repos lists an organisation's or a user's repositories. With ErrPartialList, those that it gives can be used.
func (c *Collector) Repos(ctx context.Context, owner string) ([]source.Owned, error) {
	list := ownerList{owner: owner}
	err := eachPage(ctx, c, "orgs/"+owner+"/repos?type=all&per_page=100", list.add)
	if transport.NotFound(err) {
		err = c.listUser(ctx, &list)
	}
	if err == nil && list.partial {
		err = ErrPartialList
	}
	return list.repos, unavailable(owner, err)
}

type ownerList struct {
	owner   string
	repos   []source.Owned
	partial bool
}

func (l *ownerList) add(page []repository, reply *transport.Reply) {
	l.partial = l.partial || reply.Partial
	for _, r := range page {
		if !slices.ContainsFunc(l.repos, func(known source.Owned) bool { return known.ID == r.ID }) {
			l.repos = append(l.repos, source.Owned{Repo: r.repo(), Fork: r.Fork, Archived: r.Archived})
		}
	}
}

type installed struct {
	Repos []repository `json:"repositories"`
}

// listUser lists a user's repositories. The private ones are only in the list that the user's own token gets,
// and in that of an App which is installed on them.
func (c *Collector) listUser(ctx context.Context, list *ownerList) error {
	var viewer user
	if c.client.HasToken() && !c.client.IsApp() {
		if _, err := get(ctx, c, "user", "", &viewer); err != nil && !errors.Is(err, transport.ErrUnavailable) {
			return err
		}
	}
	if strings.EqualFold(viewer.Login, list.owner) {
		return eachPage(ctx, c, "user/repos?affiliation=owner&per_page=100", list.add)
	}
	err := eachPage(ctx, c, "users/"+list.owner+"/repos?type=owner&per_page=100", list.add)
	if err != nil || !c.client.IsApp() {
		return err
	}
	return eachPage(ctx, c, "installation/repositories?per_page=100", func(page installed, reply *transport.Reply) {
		list.add(slices.DeleteFunc(page.Repos, func(r repository) bool {
			owner, _ := r.repo().Split()
			return !strings.EqualFold(owner, list.owner)
		}), reply)
	})
}
