package db_test

import (
	"errors"
	"path/filepath"
	"testing"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/storetest"
)

func connect(t *testing.T) *db.Conn {
	t.Helper()
	pool, err := db.Open(filepath.Join(t.TempDir(), "a.db"), db.ReadWrite)
	storetest.Must(t, err)
	c, err := db.Connect(t.Context(), pool)
	storetest.Must(t, err)
	t.Cleanup(func() { storetest.Must(t, errors.Join(c.Close(), pool.Close())) })
	storetest.Must(t, c.Script(`CREATE TABLE t (x)`))
	return c
}

func TestAFailedTransactionLeavesNothing(t *testing.T) {
	c, failure := connect(t), errors.New("no")
	err := c.Write(t.Context(), func(c *db.Conn) error {
		return errors.Join(c.Exec(`INSERT INTO t VALUES (1)`), failure)
	})
	count := -1
	storetest.Must(t, c.Get(`SELECT count(*) FROM t`, nil, &count))
	if !errors.Is(err, failure) || count != 0 {
		t.Errorf("got %v and %d rows", err, count)
	}
}

func TestZeroIsNULLUnlessItIsKnown(t *testing.T) {
	var got string
	var none []string
	storetest.Must(t, connect(t).Get(`SELECT json_array(?, ?, ?, ?, ?, ?, ?)`, db.Args{
		db.Optional(new(0)), db.Known(new(0), true), db.Known(new(""), false), db.Optional(new(model.Time("t"))),
		db.Optional(new(new(0))), db.Known(new(false), true), db.JSON(&none),
	}, &got))
	if got != `[null,0,null,"t",0,0,null]` {
		t.Errorf("got %s", got)
	}
}

func TestTheFaultOfAnotherFileIsNotTakenForOurs(t *testing.T) {
	for _, foreign := range []bool{false, true} {
		c := connect(t)
		storetest.Must(t, c.Script(`PRAGMA query_only = true`))
		if foreign {
			c.MarkForeign()
		}
		err := db.Explain("ours.db", c.Get(`INSERT INTO t VALUES (1) RETURNING x`, nil, new(int)))
		if err == nil || errors.Is(err, db.ErrFile) == foreign {
			t.Errorf("foreign is %t, and got %v", foreign, err)
		}
	}
}

func TestFunctionsForQueries(t *testing.T) {
	const numbers = ` FROM (SELECT value AS x FROM json_each('[4, null, 1, 2.0, 10]'))`
	path := storetest.Archive(t, storetest.Story(1, "x").Snapshot())
	storetest.Want(t, path, `
		SELECT median(x), percentile(x, 100), percentile(x, 25), sum(x REGEXP '^1'), median(NULL)`+numbers,
		"3.0|10.0|1.75|2|NULL")
	storetest.Want(t, path, `SELECT median(x) OVER (ROWS 1 PRECEDING)`+numbers, "4.0", "4.0", "1.0", "1.5", "6.0")
}
