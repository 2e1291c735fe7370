package store_test

import (
	"context"
	"errors"
	"testing"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/storetest"
)

// This file sorts last, because its query keeps a processor busy until the tests end.

type cancelling struct{ cancel func() }

func (cancelling) Header([]string) error { return nil }

func (c cancelling) Row([]store.Value) error {
	c.cancel()
	return nil
}

func TestAQueryThatIsBusyBetweenTwoRowsCanBeInterrupted(t *testing.T) {
	archive := storetest.Open(t, archiveOf(t, open(1, "x").Snapshot()))
	ctx, cancel := context.WithCancel(t.Context())
	const endless = `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n WHERE i = 1`
	if err := archive.Query(ctx, endless, nil, cancelling{cancel}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
