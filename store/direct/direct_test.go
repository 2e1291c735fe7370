package direct_test

import (
	"database/sql"
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"

	_ "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/prarchive/prarchive/store/direct"
	"github.com/prarchive/prarchive/store/storetest"
)

// attach gives both handles on a database with the table t.
func attach(t *testing.T) (*sql.Conn, *direct.Conn) {
	t.Helper()
	return attachTo(t, ":memory:")
}

func attachTo(t *testing.T, name string) (*sql.Conn, *direct.Conn) {
	t.Helper()
	db, err := sql.Open("sqlite", name)
	storetest.Must(t, err)
	conn, err := db.Conn(t.Context())
	storetest.Must(t, err)
	attached, err := direct.Attach(conn)
	storetest.Must(t, err)
	t.Cleanup(func() {
		attached.Close()
		storetest.Must(t, errors.Join(conn.Close(), db.Close()))
	})
	storetest.Must(t, attached.Exec(`CREATE TABLE t (a UNIQUE, b)`, nil))
	return conn, attached
}

func TestTheDriverReadsWhatWasBound(t *testing.T) {
	conn, attached := attach(t)
	long := strings.Repeat("é", 1<<20)
	for i, c := range []struct {
		param direct.Param
		want  any
	}{
		{direct.TextParam(""), ""}, {direct.Param{}, nil}, {direct.TextParam(long), long}, {direct.TextParam("a\x00b"), "a\x00b"},
		{direct.IntegerParam(math.MinInt64), int64(math.MinInt64)}, {direct.BoolParam(true), int64(1)}, {direct.BoolParam(false), int64(0)},
	} {
		storetest.Must(t, attached.Exec(`INSERT INTO t (b, a) VALUES (?, ?)`, []direct.Param{c.param, direct.TextParam(strings.Repeat("k", i))}))
		var got any
		storetest.Must(t, conn.QueryRowContext(t.Context(), `SELECT b FROM t WHERE rowid = ? AND length(a) = ?`, attached.LastID(), i).Scan(&got))
		if got != c.want {
			t.Errorf("case %d: got %.20q", i, got)
		}
	}
}

func TestCellsAreWhatTheDriverReads(t *testing.T) {
	conn, attached := attach(t)
	for _, value := range []string{`NULL`, `1 << 40`, `-1.5`, `''`, `'é' || char(0) || 1`, `x''`, `x'00ff'`, `zeroblob(3)`} {
		var got, want any
		storetest.Must(t, conn.QueryRowContext(t.Context(), `SELECT `+value).Scan(&want))
		storetest.Must(t, attached.Query(`SELECT 7, `+value, nil, func(row []direct.Cell) error {
			got = row[1].Copy()
			return nil
		}))
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %#v, want %#v", value, got, want)
		}
	}
}

func TestAStatementRunsAgainAfterAFault(t *testing.T) {
	_, attached := attach(t)
	insert := func(a int64) error {
		return attached.Exec(`INSERT INTO t (a) VALUES (?)`, []direct.Param{direct.IntegerParam(a)})
	}
	storetest.Must(t, insert(1))
	if fault, ok := errors.AsType[*direct.Error](insert(1)); !ok || fault.Code() != codes.SQLITE_CONSTRAINT_UNIQUE || !strings.Contains(fault.Error(), "t.a") {
		t.Errorf("got %v", fault)
	}
	storetest.Must(t, insert(2))
	stop := errors.New("stop")
	for range 2 {
		err := attached.Query(`SELECT a FROM t ORDER BY a`, nil, func(row []direct.Cell) error {
			if row[0].Integer != 1 {
				t.Errorf("it went on at %d", row[0].Integer)
			}
			return stop
		})
		if !errors.Is(err, stop) {
			t.Errorf("got %v", err)
		}
	}
}

func TestMisuseIsAnError(t *testing.T) {
	_, attached := attach(t)
	refused := func(want string, err error) {
		t.Helper()
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	refused("syntax error", attached.Exec(`SELEC 1`, nil))
	refused("missing argument", attached.Exec(`SELECT ?`, nil))
	attached.Close()
	refused("closed", attached.Exec(`SELECT 1`, nil))
}
