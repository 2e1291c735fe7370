package main

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/scrape"
	"github.com/prarchive/prarchive/scrape/target"
	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store/read"
	"github.com/prarchive/prarchive/store/syncstate"
)

// showPlan only reads the archive, and does without one that is not there yet.
func (o *syncOptions) showPlan(ctx context.Context, given []target.Target, config transport.Config) error {
	var status read.Status
	if _, err := os.Stat(o.path()); err == nil || o.mustExist {
		err := o.reading(ctx, func(archive *read.Archive) (err error) {
			status, err = archive.Status(ctx)
			return err
		})
		if err != nil {
			return err
		}
	}
	targets, err := o.chooseTargets(ctx, status.Host, status.Targets, given, config.Web)
	if err != nil {
		return err
	}
	if err := o.credentials(ctx, &config); err != nil {
		return err
	}
	via, err := o.chooseSource(func() (bool, error) { return false, nil }, config)
	if err != nil {
		return err
	}
	observer := &syncObserver{progressMeter{console: o.console}}
	config.Notify = observer.Note
	return o.withClient(o.path(), config, func(client *transport.Client) error {
		plan, err := scrape.PlanSync(ctx, client, targets, status.Repos,
			scrape.Options{Via: via, Full: o.full, Observer: observer})
		if err != nil {
			return err
		}
		if o.json {
			return printJSON(o.console, plan)
		}
		if slices.ContainsFunc(targets, func(t syncstate.Target) bool { return t.Since != "" }) {
			o.say("GitHub cannot count by date, so this includes what --since leaves out.")
		}
		if len(plan.Besides) > 0 {
			defer o.say("%s", strings.Join(plan.Besides, " "))
		}
		o.print("%s to read from %s: %s. Nothing was archived.", counted(plan.ToRead, "pull request"),
			counted(len(plan.Repos), "repository"), plan.Cost())
		return nil
	})
}
