package pith_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/pith/pith"
	"github.com/pith/pith/formats/formattest"
	"github.com/pith/pith/internal/catalog"
	"github.com/pith/pith/internal/expand"
	"github.com/pith/pith/internal/store"
	"github.com/pith/pith/sinks"
	"github.com/pith/pith/stages"
)

// failingTests is go test's output with those failures, too long to come back whole.
func failingTests(names ...string) []byte {
	text := strings.Repeat("ok  \texample.com/shop/stock\t0.012s\n", 200)
	for _, name := range names {
		text += "--- FAIL: " + name + " (0.00s)\n    cart_test.go:7: wrong total\n"
	}
	return []byte(text + "FAIL\nFAIL\texample.com/shop/cart\t0.012s\n")
}

// denseLog hardly compresses.
func denseLog(lines int) string {
	var text strings.Builder
	random := rand.New(rand.NewPCG(1, 1))
	for range lines {
		fmt.Fprintf(&text, "INFO shipped, trace=%016x%016x\n", random.Uint64(), random.Uint64())
	}
	return text.String() + "ERROR the card was declined\n"
}

// reduceAnyhow allows notices.
func reduceAnyhow(t *testing.T, input []byte, options pith.Options) *pith.Report {
	t.Helper()
	report, err := pith.Reduce(t.Context(), bytes.NewReader(input), options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func filesIn(t *testing.T, location, pattern string) []string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(location, "*", pattern))
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func pruneAll(t *testing.T, location string) {
	t.Helper()
	// Windows cannot remove a file that is open.
	if _, err := catalog.Prune(t.Context(), location, store.Limits{}); err != nil && runtime.GOOS != "windows" {
		t.Error(err)
	}
}

func TestNoReferencePointsIntoARunThatIsGone(t *testing.T) {
	options := pith.Options{Store: t.TempDir(), Key: "shop"}
	first := formattest.Reduce(t, failingTests("TestA", "TestB"), options)
	pruneAll(t, options.Store)
	second := formattest.Reduce(t, failingTests("TestB", "TestC"), options)
	var document strings.Builder
	if err := sinks.WriteJSON(&document, second.Document()); err != nil {
		t.Fatal(err)
	}
	if strings.Contains(document.String(), first.Ref) || !strings.Contains(second.Text, "fixed: TestA") || second.Changes.New[0].Ref == "" {
		t.Errorf("%s is gone, and the next report is %s", first.Ref, &document)
	}
}

func TestARunDoesNotPruneWhatItsReportPointsTo(t *testing.T) {
	options := pith.Options{Store: t.TempDir(), Key: "shop"}
	formattest.Reduce(t, failingTests("TestA", "TestB"), options)
	for _, file := range filesIn(t, options.Store, "*") {
		if err := os.Chtimes(file, time.Time{}, time.Now().AddDate(0, 0, -30)); err != nil {
			t.Fatal(err)
		}
	}
	fixed := formattest.Reduce(t, failingTests("TestB"), options).Changes.Fixed[0]
	if text := expanded(t, fixed.Ref, pith.ExpandOptions{Store: options.Store}); !strings.Contains(text, "TestA") {
		t.Errorf("got %q", text)
	}
}

func TestPruningDuringAWrite(t *testing.T) {
	input, location, spools := denseLog(300_000), t.TempDir(), 0
	report := formattest.Reduce(t, []byte(input), pith.Options{Store: location, Progress: func(stages.Progress) {
		pruneAll(t, location)
		spools += len(filesIn(t, location, "*.spool"))
	}})
	if spools == 0 || expanded(t, report.Ref, pith.ExpandOptions{Store: location}) != input {
		t.Errorf("pruned beside %d spool files, or the original is not whole", spools)
	}
}

func TestPruningDuringAnExpansion(t *testing.T) {
	input, location := denseLog(50_000), t.TempDir()
	ref := formattest.Reduce(t, []byte(input), pith.Options{Store: location}).Ref
	reader, writer := io.Pipe()
	go func() {
		writer.CloseWithError(pith.Expand(t.Context(), writer, ref, pith.ExpandOptions{Store: location}))
	}()
	start, _ := io.ReadAll(io.LimitReader(reader, 100))
	pruneAll(t, location)
	if rest, err := io.ReadAll(reader); string(start)+string(rest) != input {
		t.Errorf("got %d of %d bytes: %v", len(start)+len(rest), len(input), err)
	}
	if err := pith.Expand(t.Context(), io.Discard, ref, pith.ExpandOptions{Store: location}); !errors.Is(err, pith.ErrNotFound) && runtime.GOOS != "windows" {
		t.Errorf("afterwards: %v", err)
	}
}

func FuzzReferences(f *testing.F) {
	location := f.TempDir()
	var ids []string
	for _, input := range [][]byte{failingTests("TestA"), []byte(`{"items":[` + strings.Repeat(`{"id":1,"a/b":["x"],"error":"no"},`, 300) + "0]}")} {
		ids = append(ids, formattest.Reduce(f, input, pith.Options{Store: location}).Ref)
	}
	for _, selector := range []string{"", "g1", "L2-L9", "fail]", "errors", "/items/3/a~1b", "/items/2-7", "/items/%31"} {
		f.Add(selector)
	}
	f.Fuzz(func(t *testing.T, selector string) {
		for _, id := range ids {
			var out bytes.Buffer
			err := pith.Expand(t.Context(), &out, id+":"+selector, pith.ExpandOptions{Store: location})
			_, isUsage := errors.AsType[*pith.UsageError](err)
			isRefusal := isUsage || errors.Is(err, expand.ErrNothingThere)
			if err != nil && (out.Len() > 0 || !isRefusal) {
				t.Errorf("%q gives %d bytes and %v", selector, out.Len(), err)
			}
		}
	})
}
