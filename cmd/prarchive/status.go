package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"time"

	"github.com/dustin/go-humanize"

	"github.com/spf13/cobra"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/read"
	"github.com/prarchive/prarchive/store/syncstate"
	"github.com/prarchive/prarchive/store/tabular"
)

type statusOptions struct {
	*app
	maxAge duration
	json   bool
}

func (a *app) statusCommand() *cobra.Command {
	o := &statusOptions{app: a}
	command := &cobra.Command{
		Use:   "status",
		Short: "Show how fresh the archive is, its gaps, and the last runs",
		Example: `  prarchive status
  prarchive status --max-age 36h --json`,
		Args: cobra.NoArgs,
		RunE: a.action(o.run),
	}
	command.Flags().Var(&o.maxAge, "max-age",
		"exit with code 1 if a target was last brought up to date longer ago than this")
	command.Flags().BoolVar(&o.json, "json", false, "print JSON")
	return command
}

func (o *statusOptions) run(ctx context.Context, _ []string) error {
	return o.reading(ctx, func(archive *read.Archive) error {
		status, err := archive.Status(ctx)
		if err != nil {
			return err
		}
		if o.json {
			err = printJSON(o.console, status)
		} else {
			err = o.printStatus(status)
			if status.Run != 0 {
				o.print("\n%s", sealLine(status.Mark))
			}
		}
		if err != nil || o.maxAge == 0 {
			return err
		}
		if stale := status.Stale(model.TimeOf(time.Now().Add(-time.Duration(o.maxAge)))); len(stale) > 0 {
			return fmt.Errorf("not synced within --max-age: "+
				"%s. Run `prarchive sync`, and see why the last runs fell short", strings.Join(stale, ", "))
		}
		return nil
	})
}

func (o *statusOptions) printStatus(s read.Status) error {
	return errors.Join(
		section(o.console, "", s.Repos, []string{
			"repository", "pull requests", "open", "gaps", "synced", "checks", "attachments",
		}, func(r read.RepoStatus) []tabular.Value {
			return []tabular.Value{
				r.Repo, int64(r.Pulls), int64(r.Open), int64(r.Gaps), ago(r.SyncedAt), int64(r.Checks),
				describeAttachments(r),
			}
		}),
		section(o.console, "Remembered targets", s.Targets, []string{"target", "synced", "filters"},
			func(t syncstate.Target) []tabular.Value {
				return []tabular.Value{t.Name, ago(t.SyncedAt), spellOptions(t.TargetOptions)}
			}),
		section(o.console, "Gaps (the gaps view has them all)", s.Gaps,
			[]string{"repository", "reason", "count", "for example"}, func(g read.GapGroup) []tabular.Value {
				return []tabular.Value{g.Repo, string(g.Reason), int64(g.Count), g.Example}
			}),
		section(o.console, "Last runs", s.Runs, []string{"started", "command", "outcome", "read", "units", "error"},
			func(r store.Run) []tabular.Value {
				return []tabular.Value{
					string(r.StartedAt), r.Command + " " + r.Via, string(r.Outcome), int64(r.Pulls), int64(r.Units),
					r.Error,
				}
			}))
}

// section prints a table under a heading, or nothing if it has no rows.
func section[T any](c console, heading string, rows []T, columns []string, cells func(T) []tabular.Value) error {
	if len(rows) == 0 {
		return nil
	}
	if heading != "" {
		c.print("\n%s", heading)
	}
	return writeRows(tabular.New(c.out, tabular.Table, tabular.Options{Width: c.outWidth}), rows, columns, cells)
}

func writeRows[T any](out tabular.Writer, rows []T, columns []string, cells func(T) []tabular.Value) error {
	if err := out.Header(columns); err != nil {
		return err
	}
	for _, row := range rows {
		if err := out.Row(cells(row)); err != nil {
			return err
		}
	}
	return out.Close()
}

func describeAttachments(r read.RepoStatus) string {
	return thousands(r.Attachments) + when(r.Attachments > 0, " ("+humanize.IBytes(uint64(r.AttachmentBytes))+")")
}

func ago(at model.Time) string {
	if at == "" {
		return "never"
	}
	return fmt.Sprintf("%s (%s ago)", at, model.Roughly(time.Since(at.Std())))
}
