//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prarchive/prarchive/store/storetest"
)

func releasedArchive(t *testing.T) string {
	t.Helper()
	content, err := os.ReadFile("../../testdata/released/demo-v1.db")
	storetest.Must(t, err)
	path := filepath.Join(t.TempDir(), "old.db")
	storetest.Must(t, os.WriteFile(path, content, 0o600))
	return path
}

// wantWhole holds an archive to the released one's rows, both as it is and after another upgrade.
func wantWhole(t *testing.T, path string, rows []string) {
	t.Helper()
	for range 2 {
		if got := storetest.Rows(t, path, storetest.Data()...); !slices.Equal(got, rows) {
			t.Fatalf("these rows have changed: %q",
				slices.DeleteFunc(got, func(row string) bool { return slices.Contains(rows, row) }))
		}
		storetest.Save(t, path)
	}
}

func TestAnUpgradeSurvivesAFullDisk(t *testing.T) {
	t.Parallel()
	rows, failures := storetest.Rows(t, releasedArchive(t), storetest.Data()...), 0
	for blocks := 0; ; blocks += 24 + blocks/4 {
		path := releasedArchive(t)
		// No file may grow past so many blocks.
		out, err := exec.Command("sh", "-c", `ulimit -f "$0" && exec prarchive upgrade --db "$1"`, fmt.Sprint(blocks),
			path).CombinedOutput()
		wantWhole(t, path, rows)
		if err == nil {
			break
		}
		failures++
		if !strings.Contains(string(out), "All that was archived before is intact") {
			t.Fatalf("with %d blocks: %s", blocks, out)
		}
	}
	if failures < 2 {
		t.Errorf("only %d upgrades ran out of room", failures)
	}
}

func TestAnUpgradeSurvivesAKill(t *testing.T) {
	t.Parallel()
	rows := storetest.Rows(t, releasedArchive(t), storetest.Data()...)
	for delay := range 20 {
		path := releasedArchive(t)
		upgrade := exec.Command("prarchive", "upgrade", "--db", path)
		storetest.Must(t, upgrade.Start())
		ended := make(chan error, 1)
		go func() { ended <- upgrade.Wait() }()
		// The log appears as the upgrade begins.
		for _, err := os.Stat(path + "-wal"); err != nil && len(ended) == 0; {
			_, err = os.Stat(path + "-wal")
		}
		time.Sleep(time.Duration(delay) * time.Millisecond / 2)
		_ = upgrade.Process.Kill()
		<-ended
		wantWhole(t, path, rows)
	}
}

func TestAClosedPipeLeavesNoTemporaryCopy(t *testing.T) {
	temp := t.TempDir()
	command := exec.Command("sh", "-c", `
		prarchive query --db "$0" "SELECT * FROM timeline, prs" | { read -r line; echo "$line"; }`, releasedArchive(t))
	command.Env = append(os.Environ(), "TMPDIR="+temp)
	out, err := command.CombinedOutput()
	if left, _ := os.ReadDir(temp); err != nil || len(left) != 0 || strings.Count(string(out), "\n") != 2 {
		t.Errorf("left %v, with %v and %s", left, err, out)
	}
}
