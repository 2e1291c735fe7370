//go:build linux || darwin

package direct_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/prarchive/prarchive/store/direct"
	"github.com/prarchive/prarchive/store/storetest"
)

func TestACommitFailsIfAnyOfItCannotBeWritten(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.db")
	_, attached := attachTo(t, path+"?_pragma=synchronous(OFF)")
	storetest.Must(t, attached.EnterWAL())
	var usual syscall.Rlimit
	storetest.Must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	insertWithin := func(limit uint64) error {
		storetest.Must(t, attached.Exec("BEGIN IMMEDIATE", nil))
		storetest.Must(t, attached.Exec(`INSERT INTO t VALUES (random(), zeroblob(?))`, []direct.Param{direct.IntegerParam(200_000)}))
		storetest.Must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: limit, Max: usual.Max}))
		defer func() { storetest.Must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual)) }()
		return attached.Commit()
	}
	storetest.Must(t, insertWithin(usual.Cur))
	log, err := os.Stat(path + "-wal")
	storetest.Must(t, err)
	before := contentsOf(t, path)
	// The limit rises through the next commit's frames, until they all fit.
	room := uint64(0)
	for ; insertWithin(uint64(log.Size())+room) != nil; room += 3001 {
		if read, recovered := contentsOf(t, path), afterACrash(t, path); read != before || recovered != before || room > 300_000 {
			t.Fatalf("with room for %d bytes, a reader has %q and recovery %q, want %q", room, read, recovered, before)
		}
	}
	if read, recovered := contentsOf(t, path), afterACrash(t, path); room < 200_000 || read == before || recovered != read {
		t.Errorf("with room for %d bytes, a reader has %q and recovery %q", room, read, recovered)
	}
}
