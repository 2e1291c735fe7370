package store

import (
	"cmp"
	"context"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/ledger"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/rows"
)

// hasLedger is false for a file of an earlier format, whose temporary copy gets none.
func (a *Reader) hasLedger() bool { return a.upgrade == nil || a.upgrade.From >= firstFormatWithLedger }

// checkSeals holds all to the ledger but the rows of the archived pull requests.
func (a *Reader) checkSeals(c *db.Conn, f *Findings) error {
	if !a.hasLedger() {
		return nil
	}
	checker, err := ledger.NewChecker(c, a.copyDir != "")
	if err != nil {
		return err
	}
	faults, err := checker.Faults()
	if err != nil {
		return err
	}
	for _, fault := range faults {
		f.Doctored = append(f.Doctored, Mismatch{Problem: fault})
	}
	missing, err := checker.Missing()
	if err != nil {
		return err
	}
	for _, ref := range missing {
		f.Doctored = append(f.Doctored, Mismatch{ref, "its own row is gone"})
	}
	others, err := checker.OtherVerdicts()
	if err != nil {
		return err
	}
	for _, ref := range others {
		f.Wrong = append(f.Wrong, Mismatch{ref, "its landing or its verdict is not the one that was sealed"})
	}
	f.Mark, err = ledger.Last(c)
	return err
}

// checkDigests holds one share of the pull requests to their digests. It visits those that match, if visit is not nil.
func (a *Reader) checkDigests(
	ctx context.Context, share, shares int, visit func(ref model.Ref, total int) error,
) checkTask {
	return func(c *db.Conn, f *Findings) error {
		checker, err := ledger.NewChecker(c, a.copyDir != "")
		if err != nil {
			return err
		}
		refs, err := rows.All(c)
		for _, ref := range refs {
			if max(ref.Number, 0)%shares != share {
				continue
			}
			holds := !a.hasLedger()
			if !holds {
				holds, err = checker.Holds(ref)
			}
			switch {
			case err != nil || ctx.Err() != nil:
			case !holds:
				f.Doctored = append(f.Doctored, Mismatch{ref, "its rows do not match their digest"})
			case visit != nil:
				err = visit(ref, len(refs))
			}
			if err != nil || ctx.Err() != nil {
				return cmp.Or(err, context.Cause(ctx))
			}
		}
		return err
	}
}

func (f *Findings) checkSince(c *db.Conn, seal string) (err error) {
	f.Since = &Since{}
	if f.Since.Run, err = ledger.RunOf(c, seal); err != nil || f.Since.Run == 0 {
		return err
	}
	if f.Since.Landings, err = ledger.LandingsChanged(c, f.Since.Run); err != nil {
		return err
	}
	f.Since.Rules, err = db.All(c, `SELECT id FROM _runs WHERE id > ? AND command = 'rules set'`,
		db.Args{f.Since.Run}, db.One[int64])
	return err
}
