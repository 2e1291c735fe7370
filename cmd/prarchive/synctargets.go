package main

import (
	"context"
	"fmt"
	"net"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/scrape"
	"github.com/prarchive/prarchive/scrape/target"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/syncstate"
)

func parseTargets(arguments []string, parse func(string) (target.Target, error)) ([]target.Target, error) {
	targets := make([]target.Target, len(arguments))
	for i, argument := range arguments {
		var err error
		if targets[i], err = parse(argument); err != nil {
			return nil, usageError{err}
		}
	}
	return targets, nil
}

func (o *syncOptions) parseTargets(arguments []string) ([]target.Target, error) {
	for _, pattern := range o.filters.Exclude {
		if _, err := path.Match(pattern, ""); err != nil {
			return nil, usagef("--exclude %q is no pattern. Write a name, with * and ? as wildcards", pattern)
		}
	}
	return parseTargets(arguments, target.Parse)
}

// chooseTargets takes the targets given, else those remembered, else the clone's remote.
func (o *syncOptions) chooseTargets(
	ctx context.Context, host string, remembered []syncstate.Target, given []target.Target, web *url.URL,
) ([]syncstate.Target, error) {
	if err := checkArchiveHost(o.path(), host, web); err != nil {
		return nil, err
	}
	if len(given) == 0 && len(remembered) > 0 {
		if o.filters.Shards > 0 {
			return nil, usagef("--shard needs the targets to divide. Once given, this job's share is remembered")
		}
		for i := range remembered {
			remembered[i].TargetOptions = o.withFlags(remembered[i].TargetOptions)
		}
		return remembered, nil
	}
	if len(given) == 0 {
		remote, found := cloneRemote(ctx)
		if !found || host != "" {
			return nil, usagef("%s remembers no target. Name one, as in `prarchive sync owner/repo`", o.path())
		}
		o.say("No target was given, so this clone's remote is taken: %s", remote)
		given = append(given, remote)
	}
	var targets []syncstate.Target
	for _, t := range given {
		if err := checkHost(t, web); err != nil {
			return nil, err
		}
		options := o.optionsFor(t, remembered)
		if t.Repo != "" {
			// Only an owner keeps its shard. A named repository that is later renamed must not drop out of this job.
			options.Shard, options.Shards = 0, 0
		}
		if t.Repo == "" || scrape.InShard(t.RepoName(), o.filters.Shard, o.filters.Shards) {
			targets = append(targets, syncstate.Target{Name: t.String(), TargetOptions: options})
		}
	}
	return targets, nil
}

// optionsFor applies the flags to the options that a target already has, and tells the user which of those remain.
func (o *syncOptions) optionsFor(t target.Target, remembered []syncstate.Target) syncstate.TargetOptions {
	var before syncstate.TargetOptions
	i := slices.IndexFunc(remembered, func(r syncstate.Target) bool { return strings.EqualFold(r.Name, t.String()) })
	if i >= 0 {
		before = remembered[i].TargetOptions
	}
	options := o.withFlags(before)
	if all := spellOptions(options); all != spellOptions(o.withFlags(syncstate.TargetOptions{})) {
		o.say("%s keeps its options, which are %s. `prarchive sync --help` tells how to take one back.", t, all)
	}
	return options
}

// checkHost refuses a target on another host, so that the token never goes to a host that only a pasted URL or a git
// remote names. If the user has named an API, that may be a proxy for any host, and its data will tell.
func checkHost(t target.Target, web *url.URL) error {
	host, _, err := net.SplitHostPort(t.Host)
	if err != nil {
		host = t.Host
	}
	if host == "" || host == model.PublicHost || web.Host != model.PublicHost {
		return nil
	}
	return usagef("%s is on %s, not on %s. If that is GitHub Enterprise, add --api-url https://%s/api/v3", t, t.Host,
		model.PublicHost, t.Host)
}

// cloneRemote prefers upstream, because in a fork that is where the pull requests are.
func cloneRemote(ctx context.Context) (target.Target, bool) {
	remotes := strings.Fields(output(ctx, "git", "remote"))
	for _, name := range append([]string{"upstream", "origin"}, remotes...) {
		if slices.Contains(remotes, name) {
			t, err := target.Parse(output(ctx, "git", "remote", "get-url", "--", name))
			if err == nil && t.Host != "" && t.Repo != "" {
				return t, true
			}
		}
	}
	return target.Target{}, false
}

func (o *syncOptions) dropTargets(ctx context.Context, arguments []string) error {
	given, err := parseTargets(arguments, target.ParseExact)
	if err != nil {
		return err
	}
	if len(given) == 0 {
		return usagef("--drop needs the targets to stop remembering. `prarchive status` lists them")
	}
	return o.changing(ctx, func(archive *store.Writer) error {
		remembered, err := archive.State.Targets()
		if err != nil {
			return err
		}
		for _, t := range given {
			if !slices.ContainsFunc(remembered,
				func(r syncstate.Target) bool { return strings.EqualFold(r.Name, t.String()) }) {
				return fmt.Errorf("%s is not a remembered target, and nothing was dropped. "+
					"`prarchive status` lists them; to leave out one of an owner's repositories, use --exclude", t)
			}
		}
		for _, t := range given {
			if err := archive.State.Drop(ctx, t.String()); err != nil {
				return err
			}
			o.say("%s will no longer be synced. What is archived of it stays.", t)
		}
		return nil
	})
}
