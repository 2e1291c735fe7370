package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/ledger"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/read"
	"github.com/prarchive/prarchive/store/schema"
)

const defaultDB = "prarchive.db"

func (a *app) path() string { return cmp.Or(a.db, os.Getenv("PRARCHIVE_DB"), defaultDB) }

// reading runs work on the archive, which it neither creates nor changes.
func (a *app) reading(ctx context.Context, work func(*read.Archive) error) error {
	// A closed pipe, as with "| head", would end the process at once and leave any temporary copy behind.
	signal.Ignore(syscall.SIGPIPE)
	archive, err := read.Open(ctx, a.path())
	if err != nil {
		return err
	}
	if upgrade := archive.Upgraded(); upgrade != nil {
		a.say("%s was written by another version of prarchive (format %d), so an upgraded temporary copy is read. "+
			"Run `prarchive upgrade` to upgrade the file for good.", a.path(), upgrade.From)
		a.sayRenamed(upgrade, "in the copy it is called")
	}
	return errors.Join(work(archive), archive.Close())
}

// writing runs work on the archive, which it creates or upgrades first if need be.
func (a *app) writing(ctx context.Context, work func(*store.Writer) error) error {
	// A writer keeps little and allocates much, so at Go's default it would collect garbage all the time.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(200)
	}
	archive, err := store.OpenWriter(ctx, a.path())
	if err != nil {
		return err
	}
	if upgrade := archive.Upgraded(); upgrade != nil {
		if upgrade.From < schema.Current() {
			a.say("Upgraded %s from format %d to format %d. Earlier versions of prarchive can no longer open it.",
				a.path(), upgrade.From, schema.Current())
		}
		if upgrade.Closed {
			a.say("Only its owner can now read %s. To share it with a group, run `chmod g+r` on it.", a.path())
		}
		a.sayRenamed(upgrade, "it is now called")
	}
	archive.SetCommand(a.command)
	err = work(archive)
	outcome := store.Done
	if err != nil {
		outcome = store.Failed
	}
	closeErr := archive.CloseAs(outcome)
	a.sayLedger(archive)
	// If the file has failed, a second error about it would only repeat the first.
	switch {
	case err == nil:
		return closeErr
	case closeErr != nil && !errors.Is(err, db.ErrFile) && !errors.Is(err, db.ErrBeingRead):
		// The work's own error decides the exit code.
		a.say("prarchive: %v", closeErr)
	}
	return err
}

// changing runs work on an archive that must exist already.
func (a *app) changing(ctx context.Context, work func(*store.Writer) error) error {
	if err := store.Exists(ctx, a.path()); err != nil {
		return err
	}
	return a.writing(ctx, work)
}

func (a *app) sayRenamed(upgrade *store.Upgrade, where string) {
	for _, r := range upgrade.Renamed {
		a.say("prarchive needs the name of your own %s %s, so %s %s.", r.Type, r.From, where, r.To)
	}
}

func (a *app) sayLedger(archive *store.Writer) {
	broken, mended := archive.Doctored()
	if len(mended) > 0 {
		a.say("Another program had changed %s. What it wrote was replaced, and the ledger says so.", someRefs(mended))
	}
	if len(broken) > 0 {
		a.say("Another program has changed %s, and that was not sealed. See `prarchive check`.", someRefs(broken))
	}
	if last := archive.Sealed(); last.Run != 0 {
		a.say("%s", sealLine(last))
	}
}

func sealLine(m ledger.Mark) string { return fmt.Sprintf("Seal of run %d: %s", m.Run, m.Seal) }

// someRefs names the first few pull requests of a list.
func someRefs(refs []model.Ref) string {
	const shown = 10
	var names []string
	for _, ref := range refs[:min(len(refs), shown)] {
		names = append(names, ref.String())
	}
	if more := len(refs) - shown; more > 0 {
		names = append(names, fmt.Sprintf("and %s more", thousands(more)))
	}
	return strings.Join(names, ", ")
}
