package read_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/prarchive/prarchive/store/storetest"
	"github.com/prarchive/prarchive/store/tabular"
)

// This file sorts last, because its query keeps a processor busy until the tests end.

// cancelling ends the context a moment after the first row, by when SQLite is busy looking for the second.
type cancelling struct{ cancel func() }

func (cancelling) Header([]string) error { return nil }

func (c cancelling) Row([]tabular.Value) error {
	time.AfterFunc(100*time.Millisecond, c.cancel)
	return nil
}

func TestAQueryThatIsBusyBetweenTwoRowsCanBeInterrupted(t *testing.T) {
	archive := storetest.Open(t, storetest.Archive(t, storetest.Story(1, "x").Snapshot()))
	ctx, cancel := context.WithCancel(t.Context())
	const endless = `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n WHERE i = 1`
	ended := make(chan error, 1)
	go func() { ended <- errors.Join(archive.Query(ctx, endless, nil, cancelling{cancel}), archive.Close()) }()
	select {
	case err := <-ended:
		if !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	case <-time.After(time.Minute):
		t.Error("the query, or closing the archive after it, never ends")
	}
}
