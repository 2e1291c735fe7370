package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"time"

	"github.com/spf13/pflag"

	"github.com/spf13/cobra"

	"github.com/prarchive/prarchive/scrape"
	"github.com/prarchive/prarchive/scrape/target"
	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/syncstate"
)

type syncOptions struct {
	*app
	connectFlags
	flags                                             *pflag.FlagSet
	excludeNone                                       bool
	filters                                           syncstate.TargetOptions
	via, gitCache                                     string
	maxTime, pace                                     duration
	reserve                                           uint
	full, json, noWait, strict, drop, mustExist, plan bool
}

func (a *app) syncCommand() *cobra.Command {
	o := &syncOptions{app: a, pace: duration(time.Second)}
	command := &cobra.Command{
		Use:   "sync [TARGET...]",
		Short: "Archive repositories, or bring them up to date",
		Long: `Archive owner/repo, owner (all its repositories), owner/repo#N, or any GitHub URL of these.

Targets are remembered with their options, and with no target sync reads them all again.
With none remembered, it takes the remote of the git clone that it is run in.
Naming a target again changes only the options that you give. To take one back, write
--git=false (and so for every switch), --since all, --reset-exclude or --shard 1/1.

The token comes from $GH_TOKEN or $GITHUB_TOKEN, for Enterprise Server from $GH_ENTERPRISE_TOKEN,
or else from ` + "`gh auth token`.",
		Example: `  prarchive sync cli/cli
  prarchive sync my-org --exclude 'sandbox-*' --no-forks --since 2025-01-01
  prarchive sync --max-time 50m --reserve 500 --json
  prarchive sync --drop cli/cli`,
		RunE: a.action(o.run),
	}
	flags := command.Flags()
	o.flags = flags
	choiceFlag(command, &o.via, "via", []string{"graphql", "rest", "html"},
		"how to read (default graphql, or html with no token)")
	flags.Var(&o.pace, "pace", "the time between two HTML pages")
	flags.BoolVar(&o.full, "full", false, "read everything again, changed or not")
	flags.StringSliceVar(&o.filters.Exclude, "exclude", nil,
		"leave out an owner's repositories whose name matches this `PATTERN`; may be repeated")
	flags.BoolVar(&o.excludeNone, "reset-exclude", false, "drop the remembered patterns of --exclude")
	flags.AddFlagSet(targetFlags(&o.filters))
	gitCacheFlag(command, &o.gitCache)
	flags.BoolVar(&o.drop, "drop", false, "stop remembering the targets; what is archived stays")
	flags.BoolVar(&o.plan, "plan", false,
		"estimate the units and the time that the missing pull requests need, and archive nothing")
	flags.Var(&o.maxTime, "max-time", "stop after this long, with exit code 3")
	flags.BoolVar(&o.noWait, "no-wait", false, "stop with exit code 3 instead of waiting for a rate limit")
	flags.UintVar(&o.reserve, "reserve", 0, "stop with exit code 3 when only `N` rate-limit units are left")
	flags.BoolVar(&o.mustExist, "must-exist", false, "fail if there is no archive yet, instead of starting a new one")
	flags.BoolVar(&o.strict, "strict", false, "exit with code 1 if any gap remains")
	flags.BoolVar(&o.json, "json", false, "print the summary as JSON")
	o.add(flags)
	onlyOnce(command, "shard")
	return command
}

func (o *syncOptions) run(ctx context.Context, arguments []string) error {
	if o.drop && o.plan {
		return usagef("--plan changes nothing, so it cannot go with --drop")
	}
	if o.drop {
		return o.dropTargets(ctx, arguments)
	}
	given, err := o.parseTargets(arguments)
	if err != nil {
		return err
	}
	config := transport.Config{NoWait: o.noWait, Reserve: int(o.reserve)}
	if config.API, config.Web, err = o.addresses(); err != nil {
		return err
	}
	if o.plan {
		return o.showPlan(ctx, given, config)
	}
	open := o.writing
	if o.mustExist {
		open = o.changing
	}
	return open(ctx, func(archive *store.Writer) error { return o.sync(ctx, archive, given, config) })
}

func (o *syncOptions) sync(
	ctx context.Context, archive *store.Writer, given []target.Target, config transport.Config,
) error {
	host, err := archive.Host()
	if err != nil {
		return err
	}
	remembered, err := archive.State.Targets()
	if err != nil {
		return err
	}
	targets, err := o.chooseTargets(ctx, host, remembered, given, config.Web)
	if err != nil {
		return err
	}
	if err := o.credentials(ctx, &config); err != nil {
		return err
	}
	via, err := o.chooseSource(archive.State.ReadThroughAPI, config)
	if err != nil {
		return err
	}
	observer := &syncObserver{progressMeter{console: o.console}}
	config.Notify, config.Pace, config.NoWaitAPI = observer.Note, time.Duration(o.pace), via == model.Page

	if o.maxTime > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, time.Duration(o.maxTime), scrape.ErrTimeUp)
		defer cancel()
	}
	return o.withClient(o.path(), config, func(client *transport.Client) error {
		started := time.Now()
		report, err := scrape.Sync(ctx, archive, client, targets, scrape.Options{
			Via: via, Full: o.full, GitCache: o.gitCache, Observer: observer,
		})
		observer.finish()
		if report == nil {
			return err
		}
		return o.printSummary(report, time.Since(started), err)
	})
}

func (o *syncOptions) chooseSource(readThroughAPI func() (bool, error), config transport.Config) (model.Source, error) {
	advice := "Put one in " + config.TokenFrom + " or run `gh auth login`, or ask for --via html"
	switch {
	case o.via == "html":
		return model.Page, nil
	case hasToken(config) && o.via == "rest":
		return model.REST, nil
	case hasToken(config):
		return model.GraphQL, nil
	case o.via == "graphql":
		return 0, usagef("GraphQL needs a token, and there is none. %s", advice)
	case os.Getenv("CI") != "":
		return 0, usagef("there is no token, and in CI that is taken for a mistake. %s", advice)
	}
	// A token that has gone missing must not quietly turn an exact archive into one of pages.
	if used, err := readThroughAPI(); err != nil || used && o.via == "" {
		return 0, cmp.Or(err, usagef("there is no token, but this archive was read through the API. %s", advice))
	}
	if o.via == "rest" {
		o.say("No token: GitHub allows 60 requests an hour, and a pull request takes about five.")
		return model.REST, nil
	}
	o.say("No token was found, so the public HTML pages are read, which is slow and shows less. "+
		"For an exact archive set %s, or run `gh auth login`.", config.TokenFrom)
	return model.Page, nil
}

func (o *syncOptions) printSummary(report *scrape.Report, took time.Duration, err error) error {
	if err == nil && o.strict && report.Gaps > 0 {
		err = fmt.Errorf("--strict allows no gap, and the archive has %d. `prarchive status` lists them", report.Gaps)
	}
	if report.Outcome != store.Failed || report.Pulls > 0 {
		o.say("Read %s into %s in %s. Cost: %s in %s.", counted(report.Pulls, "pull request"), o.path(),
			took.Round(100*time.Millisecond), counted(report.Units, "rate-limit unit"),
			counted(report.Requests, "request"))
	}
	if report.Outcome == store.Unfinished || report.Outcome == store.Interrupted {
		o.say("All that was read is saved, and the next sync carries on from there.")
	}
	if o.json {
		return cmp.Or(err, printJSON(o.console, report))
	}
	return err
}

type syncObserver struct{ progressMeter }

func (s *syncObserver) Step(repo string, phase scrape.Phase, done, total int) {
	// A listing takes moments, and in a log it would only be noise.
	if phase == scrape.Listing && !s.live {
		total = 0
	}
	s.unit = phase.Unit
	s.show(fmt.Sprintf("%s: %s", repo, phase.Name), done, total)
}

func (s *syncObserver) Note(text string) {
	s.clear()
	s.say("%s", text)
}

func (s *syncObserver) Finished(r scrape.RepoReport) {
	s.finish()
	if r.Outcome == scrape.Skipped || r.Outcome != store.Done && r.Read == 0 {
		return // An error or a note has already said why.
	}
	line := fmt.Sprintf("%s: %s read, %s new", r.Repo, thousands(r.Read), thousands(r.New))
	if r.Read == 0 {
		line = r.Repo + ": nothing new"
	}
	if r.Failed > 0 {
		line += fmt.Sprintf(", %s failed", thousands(r.Failed))
	}
	if r.Gaps > 0 {
		line += fmt.Sprintf("; %s (see `prarchive status`)", counted(r.Gaps, "gap"))
	}
	s.say("%s", line)
}
