//go:build unix

package project_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/pith/pith/internal/project"
)

func TestASnapshotFollowsContentAlone(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	here := project.Find(t.TempDir())
	var last uint64
	for _, step := range []struct {
		script         string
		changes, clean bool
	}{
		{"git init -q && git config user.name dev && git config user.email dev@example.test && echo 1 >a && echo junk >.gitignore", true, false},
		{"git add -A && git commit -qm a", false, true},
		{"git commit -qm none --allow-empty && touch a junk && mkdir store && touch store/x", false, true},
		{"echo 2 >a", true, false},
		{"echo 3 >a", true, false},
		{"git add a", false, false},
		{"echo 1 >'b c'", true, false},
		{"echo 2 >'b c'", true, false},
		{"git add 'b c' && git commit -qm b", false, true},
		{"rm a", true, false},
		{"git commit -qam gone", false, true},
		{"git update-index --assume-unchanged 'b c'", false, true},
		{"echo 3 >'b c'", true, false},
		{"git config core.fsmonitor 'touch monitored'", false, false},
	} {
		shell := exec.CommandContext(t.Context(), "sh", "-c", step.script)
		shell.Dir = here.Root
		if output, err := shell.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v: %s", step.script, err, output)
		}
		snapshot, err := here.Snapshot(t.Context(), time.Now().Add(time.Hour), filepath.Join(here.Root, "store"))
		if err != nil {
			t.Fatal(err)
		}
		files := snapshot.Tracked
		for _, file := range snapshot.Untracked {
			files += file.Digest
		}
		clean := snapshot.Modified == 0 && snapshot.Staged == 0 && len(snapshot.Untracked) == 0
		if (files != last) != step.changes || clean != step.clean {
			t.Errorf("after %s: %+v", step.script, snapshot)
		}
		last = files
	}
	if _, err := here.Snapshot(t.Context(), time.Time{}, ""); err == nil {
		t.Error("a file written after the start passes for the state at the start")
	}
}
