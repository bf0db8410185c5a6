//go:build unix

package store

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

func TestTheLedgerIsBoundedAndKeepsLinesWhole(t *testing.T) {
	const writers, linesEach = 8, 400
	dir := t.TempDir()
	padding := strings.Repeat("x", 1000)
	var writing sync.WaitGroup
	for writer := range writers {
		writing.Go(func() {
			s := must(At(t.Context(), dir))
			for range linesEach {
				_ = s.AppendToLedger(fmt.Appendf(nil, "%d%s%d\n", writer, padding, writer)) // A full file may refuse a line.
			}
		})
	}
	writing.Wait()
	s := must(At(t.Context(), dir))
	lines := bytes.Fields(must(s.ReadLedger()))
	for _, line := range lines {
		// Reading stops at the size limit, which may be within a line.
		if len(line) > len(padding)+2 || line[len(line)-1] != 'x' && line[len(line)-1] != line[0] {
			t.Fatalf("lines are mixed: %.20q", line)
		}
	}
	if size := len(lines) * len(padding); size < ledgerSize*9/10 || size > 2*maxLedgerSize {
		t.Errorf("the ledger has %d bytes", size)
	}
	if mode := must(os.Stat(s.disk.path(previousLedger))).Mode().Perm(); mode != ownerOnlyFile {
		t.Errorf("its mode is %v", mode)
	}
}

func TestTheLedgerGoesOnInAndOutOfASandbox(t *testing.T) {
	cache := blockCache(t)
	must(0, must(At(t.Context(), "")).AppendToLedger([]byte("inside")))
	must(0, os.Remove(cache))
	s := must(At(t.Context(), ""))
	must(0, s.AppendToLedger([]byte("outside")))
	if got := fmt.Sprintf("%s", bytes.Fields(must(s.ReadLedger()))); got != "[outside inside]" {
		t.Errorf("got %s", got)
	}
}

func TestPruningRemovesOnlyALedgerThatIsUnused(t *testing.T) {
	s := must(At(t.Context(), t.TempDir()))
	must(0, s.AppendToLedger([]byte("new")))
	must(0, os.WriteFile(s.disk.path(previousLedger), []byte("old"), ownerOnlyFile))
	must(0, os.Chtimes(s.disk.path(previousLedger), time.Time{}, time.Now().Add(-historyLife-time.Hour)))
	pruned := must(s.Prune(t.Context(), Limits{}))
	if got := bytes.TrimSpace(must(s.ReadLedger())); string(got) != "new" || pruned != (Pruned{}) {
		t.Errorf("pruning did %+v, and left %q", pruned, got)
	}
}

func TestAFIFOInTheLedgersPlaceKeepsNobodyWaiting(t *testing.T) {
	s := must(At(t.Context(), t.TempDir()))
	must(0, os.Mkdir(s.disk.path(ledgerFolder), ownerOnlyDir))
	must(0, syscall.Mkfifo(s.disk.path(currentLedger), ownerOnlyFile))
	_, readErr := s.ReadLedger()
	if writeErr := s.AppendToLedger([]byte("line")); readErr == nil || writeErr == nil {
		t.Errorf("reading: %v; writing: %v", readErr, writeErr)
	}
}
