package pith_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/reugn/go-streams"
	"go.uber.org/goleak"

	"github.com/pith/pith"
	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/formattest"
	"github.com/pith/pith/internal/depth"
	"github.com/pith/pith/internal/sim/inputs"
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages"
)

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestMemoryIsBounded(t *testing.T) {
	if testing.Short() {
		t.Skip("large inputs")
	}
	const size, limit = 100 << 20, 64 << 20
	names := depth.Choose([]string{"logs/one-line", "gotest"}, []string{"logs/one-line", "logs/all-distinct", "gotest"})
	for _, input := range inputs.All() {
		if !slices.Contains(names, input.Name) {
			continue
		}
		t.Run(input.Name, func(t *testing.T) {
			reader, writer := io.Pipe()
			go func() { writer.CloseWithError(input.Write(writer, size, 1)) }()
			base, peak, next := liveHeap(), int64(0), int64(0)
			report, err := pith.Reduce(t.Context(), reader, pith.Options{Store: t.TempDir(), Key: "large", Progress: func(p stages.Progress) {
				if p.Bytes >= next {
					peak = max(peak, liveHeap()-base)
					next = next + size/4 - size/100
				}
			}})
			if err != nil {
				t.Fatal(err)
			}
			if report.Bytes < size || peak > limit || report.Counts.Groups > 2*stages.MaxKinds {
				t.Errorf("%d bytes took %d of memory and made %d groups", report.Bytes, peak, report.Counts.Groups)
			}
		})
	}
}

func TestKindsPastTheLimitAreCountedAndReferenced(t *testing.T) {
	var input strings.Builder
	const errorCount = stages.MaxKinds + 10
	for n := range errorCount {
		input.WriteString("ERROR queue ")
		for ; n > 0; n /= 20 {
			input.WriteByte(byte('g' + n%20))
		}
		input.WriteString("\n")
	}
	options := pith.Options{Store: t.TempDir()}
	report := formattest.Reduce(t, []byte(input.String()), options)
	if report.Counts.Errors != errorCount || expanded(t, report.Ref+":error", pith.ExpandOptions{Store: options.Store}) != input.String() {
		t.Errorf("counts %+v", report.Counts)
	}
}

func TestKeepFindsAMatchAcrossThePiecesOfALongLine(t *testing.T) {
	input := strings.Repeat("x", pipeline.PieceSize-3) + "needle" + strings.Repeat("y", pipeline.PieceSize) + "\nnext\n"
	options := pith.Options{Store: t.TempDir(), Keep: []string{"needle"}}
	report := formattest.Reduce(t, []byte(input), options)
	if got := expanded(t, report.Ref+":keep", pith.ExpandOptions{Store: options.Store}); got+"next\n" != input {
		t.Errorf("the kept line has %d bytes", len(got))
	}
}

func TestCancellingLeavesNoGoroutine(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	pipeReader, pipeWriter := io.Pipe()
	near, far := net.Pipe()
	for reader, writer := range map[io.Reader]io.Writer{pipeReader: pipeWriter, near: far} {
		ctx, cancel := context.WithCancel(t.Context())
		go func() {
			_, _ = io.WriteString(writer, strings.Repeat("=== RUN   TestA\n", 50_000))
			cancel()
		}()
		if _, err := pith.Reduce(ctx, reader, pith.Options{Store: t.TempDir()}); !errors.Is(err, context.Canceled) {
			t.Errorf("reading a %T: %v", reader, err)
		}
	}
}

func TestAFailedReadIsAnErrorAndRecordsNoRun(t *testing.T) {
	options := pith.Options{Store: t.TempDir(), Key: "k"}
	for _, start := range []string{"", "ok\nok\n"} {
		input := io.MultiReader(strings.NewReader(start), iotest.ErrReader(io.ErrUnexpectedEOF))
		if _, err := pith.Reduce(t.Context(), input, options); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("after %q: %v", start, err)
		}
	}
	if _, err := pith.History(t.Context(), options.Store, "k"); !errors.Is(err, pith.ErrNotFound) {
		t.Error(err)
	}
}

func TestAParsersPanicCostsAWarning(t *testing.T) {
	brittle := &formats.Format{Name: "brittle", Signs: formats.Prefixes("start"), New: func(out *formats.Output) formats.Parser {
		return formats.ParserFunc(func(line *pipeline.Line) formats.Verdict {
			if line.Number > 1 {
				panic("oops")
			}
			out.EmitLine(line, pipeline.Entry, pipeline.Warn)
			return formats.Take
		})
	}}
	report, err := pith.Reduce(t.Context(), strings.NewReader("start\nERROR one\nstart\n"), pith.Options{NoStore: true, Formats: []*formats.Format{brittle}})
	if err != nil || report.Counts.Warnings != 1 || report.Counts.Errors != 1 || len(report.Notices) != 1 {
		t.Errorf("error %v, report %+v", err, report)
	}
}

func TestAStagesPanicIsAnError(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	brittle := func(g *pipeline.Graph) streams.Flow {
		return stages.EachRecord(g, "brittle", func(*pipeline.Record) { panic("oops") })
	}
	input := strings.NewReader(strings.Repeat("line\n", 100_000))
	_, err := pith.Reduce(t.Context(), input, pith.Options{NoStore: true, Stages: []func(*pipeline.Graph) streams.Flow{brittle}})
	if err == nil || !strings.Contains(err.Error(), "brittle panicked: oops") {
		t.Error(err)
	}
}

func TestLargeBudgetHoldsFewLastLines(t *testing.T) {
	if testing.Short() {
		t.Skip("large inputs")
	}
	const budget, lineCount = 16 << 20, 500_000
	input := strings.Repeat("INFO the worker has taken the next job from its queue\n", lineCount)
	base := liveHeap()
	report, err := pith.Reduce(t.Context(), strings.NewReader(input), pith.Options{Store: t.TempDir(), Budget: budget})
	if err != nil {
		t.Fatal(err)
	}
	held := liveHeap() - base
	runtime.KeepAlive(input)
	if tail := len(report.Transcript.Tail); held > 3*budget || tail > 26_214 {
		t.Errorf("the report holds %d bytes and %d last lines", held, tail)
	}
}

// numberedInput repeats format up to size bytes, with a new number each time, and returns how often.
func numberedInput(start, format string, size int) (input string, count int) {
	text := []byte(start)
	for ; len(text) < size; count++ {
		text = fmt.Appendf(text, format, count)
	}
	return string(text), count
}

func TestTheLargestBudgetTakesAtMostThreeTimesItsSize(t *testing.T) {
	if testing.Short() {
		t.Skip("large inputs")
	}
	const fitting, tooLarge = pith.MaxBudget - 4_000_000, pith.MaxBudget + 4_000_000
	const diff = "diff --git a/f%[1]d.go b/f%[1]d.go\n--- a/f%[1]d.go\n+++ b/f%[1]d.go\n@@ -1 +1 @@\n-return old(%[1]d)\n+return newer(%[1]d)\n"
	for _, test := range []struct {
		name, start, format string
		size                int
	}{
		{"diff that fits", "", diff, fitting},
		{"diff", "", diff, tooLarge},
		{"search", "", "src/file%[1]d.go:7:\treturn lookUp(%[1]d, table, options)\n", tooLarge},
		{"document", "[\n", "{\"id\": %[1]d, \"tags\": [\"a\", \"b\"], \"owner\": {\"id\": %[1]d}},\n", tooLarge},
	} {
		t.Run(test.name, func(t *testing.T) {
			input, count := numberedInput(test.start, test.format, test.size)
			base, peak, next := liveHeap(), int64(0), int64(0)
			report, err := pith.Reduce(t.Context(), strings.NewReader(input), pith.Options{Store: t.TempDir(), Budget: pith.MaxBudget, Progress: func(p stages.Progress) {
				if p.Bytes >= next {
					peak = max(peak, liveHeap()-base)
					next += fitting / 4
				}
			}})
			if err != nil {
				t.Fatal(err)
			}
			peak = max(peak, liveHeap()-base)
			if peak > 3*pith.MaxBudget || len(report.Outlines) != 1 {
				t.Errorf("%d outlines took %d bytes", len(report.Outlines), peak)
			}
			if isWhole := report.Text == input; isWhole != (test.size == fitting) {
				t.Errorf("%d bytes gave a report of %d", len(input), len(report.Text))
			}
			if named := strings.Count(report.Text, ".go"); test.format == diff && named < count {
				t.Errorf("%d of %d files are named", named, count)
			}
		})
	}
}

func TestLargeTestOutputThatFitsLosesOnlyNoise(t *testing.T) {
	passes, _ := numberedInput("", "=== RUN   TestCart%[1]d\n--- PASS: TestCart%[1]d (0.00s)\n", 1_200_000)
	const end, printed = "PASS\nok  \texample.com/shop\t0.1s\n", "=== RUN   TestTax\nthe rate is 19\n--- PASS: TestTax (0.00s)\n"
	for input, wantsWhole := range map[string]bool{passes + end: false, printed + passes + end: true} {
		report := formattest.Reduce(t, []byte(input), pith.Options{Store: t.TempDir(), Budget: 2_000_000})
		if isWhole := report.Text == input; isWhole != wantsWhole {
			t.Errorf("%d bytes gave a report of %d", len(input), len(report.Text))
		}
	}
}
