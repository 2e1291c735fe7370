package direct_test

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/prarchive/prarchive/store/direct"
	"github.com/prarchive/prarchive/store/storetest"
)

const contents = `SELECT (SELECT * FROM pragma_integrity_check) || ' ' || count(*) || ' ' || total(length(b) * rowid) || ' ' || total(a) FROM t`

func contentsOf(t storetest.T, path string) (found string) {
	db, err := sql.Open("sqlite", path)
	storetest.Must(t, err)
	defer db.Close()
	storetest.Must(t, db.QueryRow(contents).Scan(&found))
	return found
}

// afterACrash reads a copy of the file and its log, so that SQLite has to check every frame.
func afterACrash(t storetest.T, path string) string {
	for _, suffix := range []string{"", "-wal"} {
		data, err := os.ReadFile(path + suffix)
		storetest.Must(t, err)
		storetest.Must(t, os.WriteFile(path+".copy"+suffix, data, 0o600))
	}
	return contentsOf(t, path+".copy")
}

func TestEveryCommitIsWholeForAReaderAndAfterACrash(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.db")
	conn, attached := attachTo(t, path+"?_pragma=synchronous(OFF)&_pragma=wal_autocheckpoint(300)")
	storetest.Must(t, attached.EnterWAL())
	storetest.Must(t, attached.Exec(`INSERT INTO t VALUES (0, '')`, nil))
	// A small cache spills pages before the commit, and SQLite then writes some frames and their headers twice.
	type transaction struct {
		CachePages int
		Statements []string
		Undone     bool
	}
	statement := rapid.Custom(func(t *rapid.T) string {
		return fmt.Sprintf(rapid.SampledFrom([]string{
			`INSERT INTO t SELECT max(a) + 1, printf('%%.*c', %d, 'x') FROM t`,
			`UPDATE t SET b = printf('%%.*c', %d / 10, 'y') WHERE rowid %% 2`,
			`DELETE FROM t WHERE rowid > 1 + %d %% 20`,
		}).Draw(t, "form"), rapid.SampledFrom([]int{1, 24, 4000, 50_000, 300_000}).Draw(t, "size"))
	})
	transactions := rapid.Custom(func(t *rapid.T) transaction {
		return transaction{
			rapid.SampledFrom([]int{5, 40, 2000}).Draw(t, "cache"), rapid.SliceOfN(statement, 1, 6).Draw(t, "statements"),
			rapid.SampledFrom([]bool{false, false, false, true}).Draw(t, "undone"),
		}
	})
	for seed := range 60 {
		x := transactions.Example(seed)
		for _, query := range append([]string{fmt.Sprint("PRAGMA cache_size = ", x.CachePages), "BEGIN IMMEDIATE"}, x.Statements...) {
			storetest.Must(t, attached.Exec(query, nil))
		}
		if x.Undone {
			storetest.Must(t, attached.Exec("ROLLBACK", nil))
		}
		var want string
		storetest.Must(t, conn.QueryRowContext(t.Context(), contents).Scan(&want))
		if !x.Undone {
			storetest.Must(t, attached.Commit())
		}
		if read, recovered := contentsOf(t, path), afterACrash(t, path); read != want || recovered != want || want[:3] != "ok " {
			t.Fatalf("%+v: a reader has %q and recovery %q, want %q", x, read, recovered, want)
		}
	}
}

func TestACommitOfManyPagesTakesFewWrites(t *testing.T) {
	writes := func() int {
		counts, _ := os.ReadFile("/proc/self/io")
		found := regexp.MustCompile(`syscw: (\d+)`).FindSubmatch(counts)
		if found == nil {
			t.Skip("this system does not count a process's writes")
		}
		n, _ := strconv.Atoi(string(found[1]))
		return n
	}
	_, attached := attachTo(t, filepath.Join(t.TempDir(), "a.db"))
	storetest.Must(t, attached.EnterWAL())
	storetest.Must(t, attached.Exec("BEGIN IMMEDIATE", nil))
	storetest.Must(t, attached.Exec(`INSERT INTO t VALUES (1, zeroblob(?))`, []direct.Param{direct.IntegerParam(200 * 4096)}))
	before := writes()
	storetest.Must(t, attached.Commit())
	if took := writes() - before; took > 50 {
		t.Errorf("200 pages took %d writes", took)
	}
}

func TestCommitWorksWhereThereIsNoLog(t *testing.T) {
	_, attached := attach(t)
	storetest.Must(t, attached.EnterWAL())
	storetest.Must(t, attached.Exec("BEGIN IMMEDIATE", nil))
	storetest.Must(t, attached.Commit())
	if attached.Commit() == nil {
		t.Error("the transaction was still open")
	}
}
