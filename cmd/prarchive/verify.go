package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/prarchive/prarchive/scrape/target"
	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/scrape/verify"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/read"
)

// verifyUnits is what verify spends at most, unless it is given the size of its sample.
const verifyUnits = 195

type verifyOptions struct {
	*app
	connectFlags
	job          verify.Options
	json, noWait bool
}

func (a *app) verifyCommand() *cobra.Command {
	o := &verifyOptions{app: a}
	command := &cobra.Command{
		Use:   "verify [TARGET...]",
		Short: "Compare the archive with GitHub, on its totals and on a sample",
		Long: `Compare each repository's list of pull requests with the archive. Then read a sample of them again, each
alone, through GraphQL and through REST, and compare every item, with its checks, attachments and code.
The longest timelines are always in the sample.

It tells a change since the last sync from a loss, and exits with code 1 on a loss. It writes nothing to the archive,
and without --sample it spends fewer than 200 rate-limit units.`,
		Example: `  prarchive verify
  prarchive verify owner/repo --sample 100 --seed 7
  prarchive verify owner/repo#12 --trace trace.jsonl`,
	}
	command.RunE = a.action(func(ctx context.Context, arguments []string) error {
		if !command.Flags().Changed("sample") {
			o.job.MaxUnits = verifyUnits
		}
		return o.run(ctx, arguments)
	})
	flags := command.Flags()
	flags.IntVar(&o.job.Sample, "sample", 20, "compare `N` pull requests, at about 7 units each")
	flags.Uint64Var(&o.job.Seed, "seed", 1, "draw another sample with another `NUMBER`")
	flags.BoolVar(&o.noWait, "no-wait", false, "stop with exit code 3 instead of waiting for a rate limit")
	flags.BoolVar(&o.json, "json", false, "print JSON")
	gitCacheFlag(command, &o.job.GitCache)
	o.add(flags)
	return command
}

func (o *verifyOptions) run(ctx context.Context, arguments []string) error {
	targets, err := parseTargets(arguments, target.Parse)
	if err != nil {
		return err
	}
	if o.job.Sample < 0 {
		return usagef("--sample must be 0 or more")
	}
	config := transport.Config{NoWait: o.noWait, Notify: func(text string) { o.say("%s", text) }}
	if config.API, config.Web, err = o.addresses(); err != nil {
		return err
	}
	return o.reading(ctx, func(archive *read.Archive) error {
		if err := o.choose(ctx, archive, targets, config.Web); err != nil {
			return err
		}
		if err := o.credentials(ctx, &config); err != nil {
			return err
		}
		if !hasToken(config) {
			return usagef("verify needs a token, and there is none. Put one in %s or run `gh auth login`",
				config.TokenFrom)
		}
		return o.withClient(o.path(), config, func(client *transport.Client) error {
			return o.verify(ctx, archive, client)
		})
	})
}

// choose looks the targets up in the archive. With no target it takes every repository, except one whose
// name another has taken.
func (o *verifyOptions) choose(
	ctx context.Context, archive *read.Archive, targets []target.Target, web *url.URL,
) error {
	names, err := archive.RepoNames(ctx)
	if err != nil {
		return err
	}
	names = slices.DeleteFunc(names, func(name string) bool { return strings.Contains(name, "~") })
	if len(names) == 0 {
		return fmt.Errorf("%s holds no repository to verify. Run `prarchive sync owner/repo` first", o.path())
	}
	if len(targets) == 0 {
		o.job.Repos = names
	}
	for _, t := range targets {
		if err := checkHost(t, web); err != nil {
			return err
		}
		if err := o.addTarget(ctx, archive, t, names); err != nil {
			return err
		}
	}
	repo, err := archive.Repo(ctx, names[0])
	return cmp.Or(err, checkArchiveHost(o.path(), repo.Host, web))
}

func (o *verifyOptions) addTarget(ctx context.Context, archive *read.Archive, t target.Target, names []string) error {
	switch {
	case t.Number != 0:
		record, err := archive.Record(ctx, t.Ref())
		if err != nil {
			return err
		}
		o.job.Pulls = append(o.job.Pulls, record.Ref())
	case t.Repo != "":
		repo, err := archive.Repo(ctx, t.RepoName())
		if err != nil {
			return err
		}
		o.job.Repos = append(o.job.Repos, repo.Name)
	default:
		owned := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
			return !strings.EqualFold(path.Dir(name), t.Owner)
		})
		if len(owned) == 0 {
			return fmt.Errorf("%s's repositories are %w. `prarchive status` lists what is", t.Owner, db.ErrNotFound)
		}
		o.job.Repos = append(o.job.Repos, owned...)
	}
	return nil
}

func (o *verifyOptions) verify(ctx context.Context, archive *read.Archive, client *transport.Client) error {
	progress := &progressMeter{console: o.console, unit: "pull request"}
	o.job.Progress = func(done, total int) { progress.show("comparing", done, total) }
	report, err := verify.Run(ctx, archive, client, o.job)
	progress.finish()
	if o.json {
		err = cmp.Or(err, printJSON(o.console, report))
	} else {
		o.printReport(report)
	}
	switch {
	case report.Losses() > 0:
		if err != nil {
			o.say("prarchive: %v", err)
		}
		return fmt.Errorf("the archive has %s. If prarchive caused it, please report that with the file that "+
			"--trace writes", counted(report.Losses(), "loss"))
	case errors.Is(err, transport.ErrLimit):
		return fmt.Errorf("%w: %w", store.ErrUnfinished, err)
	case err == nil && report.Unread() > 0:
		return fmt.Errorf("%w: GitHub did not give all that was to be compared. Run it again", store.ErrUnfinished)
	}
	return err
}

func (o *verifyOptions) printReport(r *verify.Report) {
	const mostHarmless = 20
	var mends []string
	harmless := 0
	for _, d := range r.Differences {
		if d.Harmless() {
			harmless++
			if harmless > mostHarmless {
				continue
			}
		}
		o.print("%s: %s: %s", d.Class, placeOf(d.Ref), d.What)
		if d.Mend != "" && !slices.Contains(mends, d.Mend) {
			mends = append(mends, d.Mend)
		}
	}
	if harmless > mostHarmless {
		o.print("--json lists %s more of these changes and gaps.", thousands(harmless-mostHarmless))
	}
	var onGitHub, archived int
	for _, t := range r.Repos {
		onGitHub, archived = onGitHub+t.OnGitHub, archived+t.Archived
	}
	if len(r.Repos) > 0 {
		o.print("Listed %s: GitHub has %s, and the archive %s.", counted(len(r.Repos), "repository"),
			counted(onGitHub, "pull request"), thousands(archived))
	}
	o.print("Compared %s through GraphQL and REST, for %s: %s.", counted(len(r.Compared), "pull request"),
		counted(r.Units, "rate-limit unit"),
		cmp.Or(when(r.Losses() == 0, "no loss"), counted(r.Losses(), "loss")))
	o.print("GraphQL charged %s, and %s %s predicted.", counted(r.Points.Charged, "point"),
		thousands(r.Points.Predicted), english.PluralWord(r.Points.Predicted, "was", "were"))
	if r.SkippedRepos+r.SkippedPulls > 0 {
		o.print("To stay under 200 units, %s and %s were left out. --sample lifts that limit.",
			counted(r.SkippedRepos, "repository"), counted(r.SkippedPulls, "pull request"))
	}
	if len(mends) > 0 {
		o.print("To mend it, run:\n  %s", strings.Join(mends, "\n  "))
	}
}

func placeOf(ref model.Ref) string {
	if ref.Number == 0 {
		return ref.Repo
	}
	return ref.String()
}
