//go:build unix

package store

import (
	"bytes"
	"os"
	"testing"
)

func TestALiveCopyIsBoundedAndPrivate(t *testing.T) {
	t.Setenv(quotaVariable, "10MB")
	s := must(At(t.Context(), t.TempDir()))
	w := must(s.StartLive(t.Context(), LiveRun{}))
	defer w.Remove()
	stream := bytes.Repeat([]byte("0123456789\n"), 50_000)
	must(0, w.Append(0, stream))
	output := must(s.LiveOutput(t.Context(), w.ID()))
	size := int64(len(output.Text))
	if output.Text != string(stream[output.Start:]) || size < w.fileSize || size > keptOutputFiles*w.fileSize {
		t.Errorf("it has %d bytes from %d", size, output.Start)
	}
	for _, entry := range must(s.disk.List(t.Context(), liveFolder)) {
		if mode := must(os.Stat(s.disk.path(entry.Name))).Mode().Perm(); mode != ownerOnlyFile {
			t.Errorf("%s has the mode %v", entry.Name, mode)
		}
	}
	must(0, w.Append(1e6, []byte("after a gap")))
	if got := must(s.LiveOutput(t.Context(), w.ID())); got != (LiveOutput{Text: "after a gap", Start: 1e6}) {
		t.Errorf("got %.20q from %d", got.Text, got.Start)
	}
}

func TestLiveCopiesArePrunedUnlessTheyRun(t *testing.T) {
	s := must(At(t.Context(), t.TempDir()))
	running := must(s.StartLive(t.Context(), LiveRun{}))
	defer running.Remove()
	for range 3 * maxKilledRuns {
		w := must(s.StartLive(t.Context(), LiveRun{}))
		must(0, w.Append(0, []byte("output")))
		w.Abandon()
	}
	// The last was still running when the others were pruned.
	if runs := must(s.LiveRuns(t.Context())); len(runs) != 1+maxKilledRuns+1 {
		t.Errorf("%d runs are kept", len(runs))
	}
	must(s.Prune(t.Context(), Limits{}))
	if runs := must(s.LiveRuns(t.Context())); len(runs) != 1 || runs[0].ID != running.ID() || !runs[0].IsRunning {
		t.Errorf("pruning leaves %+v", runs)
	}
}
