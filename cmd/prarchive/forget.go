package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/prarchive/prarchive/scrape"
	"github.com/prarchive/prarchive/scrape/target"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/forget"
	"github.com/prarchive/prarchive/store/read"
	"github.com/prarchive/prarchive/store/rows"
)

type forgetOptions struct {
	*app
	account, item, gitCache string
	yes                     bool
}

func (a *app) forgetCommand() *cobra.Command {
	o := &forgetOptions{app: a}
	command := &cobra.Command{
		Use:   "forget [TARGET]",
		Short: "Remove an account's texts, an item, a pull request or a repository, for good",
		Long: `Remove something for good, for a removal request or a leaked secret. Its bytes leave the file and the
search index, and no later sync or import brings it back. Without --yes, it only shows what would go.

It follows a text into commit messages, hunks, patches and quotations, and deletes a mirror that holds it.
Run export and site again to bring their folders up to date. A backup made earlier keeps its copy.`,
		Example: `  prarchive forget --account LOGIN
  prarchive forget 'https://github.com/owner/repo/pull/12#issuecomment-345' --yes
  prarchive forget owner/repo#12 --item description --yes
  prarchive forget owner/repo#12 --yes
  prarchive forget owner/repo --yes`,
		Args: cobra.MatchAll(cobra.MaximumNArgs(1), noEmptyFlags),
		RunE: a.action(o.run),
	}
	command.Flags().StringVar(&o.account, "account", "",
		"remove all that this `LOGIN` wrote; that it acted, and when, stays")
	command.Flags().StringVar(&o.item, "item", "",
		"remove one `ITEM` of the pull request: its anchor, github_id or hash, or \"description\"")
	command.Flags().BoolVar(&o.yes, "yes", false, "really remove it")
	gitCacheFlag(command, &o.gitCache)
	onlyOnce(command, "account", "item")
	return command
}

func (o *forgetOptions) removal(arguments []string) (forget.Request, error) {
	if (o.account == "") == (len(arguments) == 0) || o.account != "" && o.item != "" {
		return forget.Request{},
			usagef("name one thing to forget: owner/repo, owner/repo#N, the link to an item, or --account LOGIN")
	}
	if o.account != "" {
		return forget.Request{Account: strings.TrimPrefix(o.account, "@")}, nil
	}
	t, err := target.ParseExact(arguments[0])
	switch {
	case err != nil:
		return forget.Request{}, usageError{err}
	case t.Repo == "":
		return forget.Request{}, usagef("for the texts of the account %s, write --account %s. "+
			"Repositories are forgotten one at a time", t.Owner, t.Owner)
	case o.item != "" && t.Number == 0:
		return forget.Request{}, usagef("--item needs its pull request, as in %s#12", t)
	case o.item != "" && t.Anchor != "":
		return forget.Request{}, usagef("both the link and --item name an item. Give one of them")
	}
	return forget.Request{Host: t.Host, Repo: t.RepoName(), Number: t.Number, Item: cmp.Or(o.item, t.Anchor)}, nil
}

func (o *forgetOptions) run(ctx context.Context, arguments []string) error {
	removal, err := o.removal(arguments)
	if err != nil {
		return err
	}
	if o.yes {
		err = o.remove(ctx, removal)
	} else {
		err = o.preview(ctx, removal)
	}
	if errors.Is(err, rows.ErrOtherHost) {
		return usageError{err}
	}
	return err
}

func (o *forgetOptions) preview(ctx context.Context, removal forget.Request) error {
	return o.reading(ctx, func(archive *read.Archive) error {
		loss, err := archive.Preview(ctx, removal)
		if err != nil {
			return err
		}
		o.print("This would remove %s", describeLoss(loss))
		o.sayRepeats(loss)
		return usagef("nothing was removed. Add --yes to remove it for good")
	})
}

func (o *forgetOptions) remove(ctx context.Context, removal forget.Request) error {
	return o.changing(ctx, func(archive *store.Writer) error {
		loss, err := archive.Forget(ctx, removal)
		if err == nil {
			o.print("Removed %s", describeLoss(loss))
			o.sayRepeats(loss)
		}
		// The rows may be gone even if their bytes could not be erased yet.
		return errors.Join(err, o.removeMirrors(ctx, archive, o.gitCache))
	})
}

func (a *app) removeMirrors(ctx context.Context, archive *store.Writer, cache string) error {
	removed, err := scrape.RemoveForgottenMirrors(ctx, archive, cache)
	for _, dir := range removed {
		a.say("Deleted the mirror %s, which may have held what is forgotten.", dir)
	}
	return err
}

func (o *forgetOptions) sayRepeats(loss forget.Loss) {
	const shown = 10
	if len(loss.Repeats) > 0 {
		o.say("The same words are in %s that must be forgotten apart:", counted(len(loss.Repeats), "other text"))
	}
	for _, arguments := range loss.Repeats[:min(len(loss.Repeats), shown)] {
		o.say("  prarchive forget %s", arguments)
	}
}

func describeLoss(loss forget.Loss) string {
	var parts []string
	for _, part := range []struct {
		count int
		noun  string
	}{
		{loss.Pulls, "whole pull request"}, {loss.Items, "whole item"}, {loss.Texts, "text"},
		{loss.Revisions, "earlier text"}, {loss.Uploads, "attachment"},
	} {
		if part.count > 0 {
			parts = append(parts, counted(part.count, part.noun))
		}
	}
	switch {
	case len(parts) == 0 && loss.Repeated:
		return "nothing more: it is already forgotten."
	case len(parts) == 0:
		return "nothing that is archived now, but all that would be in future."
	case len(loss.Touched) == 0:
		return strings.Join(parts, ", ") + "."
	}
	return fmt.Sprintf("%s, in %s.", strings.Join(parts, ", "), someRefs(loss.Touched))
}
