package golang_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/internal/golang"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/internal/sim/memory"
	"github.com/pith/pith/pipeline"
)

func TestParallelSubtestsFitInBoundedMemory(t *testing.T) {
	const (
		subtests = 5 * testrun.MaxRunning
		// The collector lets the heap grow to twice this.
		maxLiveBytes = 80 << 20
	)
	const event = `{"Package":"shop","Test":"TestA/#","Action":`
	steps := map[string][]string{
		"gotest":      {"=== RUN   TestA/#\n=== PAUSE TestA/#", "=== CONT  TestA/#\n    a_test.go:2: row #"},
		"gotest-json": {event + `"run"}`, event + `"output","Output":"    a_test.go:2: row #\n"}`},
	}
	for _, format := range golang.Formats() {
		t.Run(format.Name, func(t *testing.T) {
			before := memory.LiveBytes()
			parser := format.New(formats.NewOutput(format.Tool(), "", func(*pipeline.Record) {}))
			number := 0
			for _, step := range steps[format.Name] {
				for i := range subtests {
					for text := range strings.SplitSeq(strings.ReplaceAll(step, "#", fmt.Sprint(i)), "\n") {
						number++
						span := pipeline.Span{Start: int64(number), End: int64(number + 1)}
						parser.Read(&pipeline.Line{Text: text, Number: number, Span: span})
					}
				}
			}
			if held := memory.LiveBytes() - before; held > maxLiveBytes {
				t.Errorf("the parser holds %d MB", held>>20)
			}
			runtime.KeepAlive(parser)
		})
	}
}
