package pith_test

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/builtin"
	"github.com/pith/pith/formats/formattest"
	"github.com/pith/pith/internal/depth"
	"github.com/pith/pith/pipeline"
)

// nextTools are recordings of failing tools, to follow a runner that is cut off.
var nextTools = []string{
	"gotest/plain-subtests-same-name", "pytest/default", "unittest/verbose", "jest/default-three-failures", "cargo-test/quiet",
	"tsc/build-mode-verbose", "eslint/compact", "mocha/spec-hook-and-timeout", "rspec/progress", "phpunit/errors-and-failures",
	"vitest/default", "node-test/spec", "diagnostics/gcc-make-parallel", "cargo/short",
}

func TestARunnerThatIsCutOffLeavesTheNextToolItsOutput(t *testing.T) {
	runners := runnerRecordings(t)
	cuts := depth.Choose(3, 7)
	for _, next := range nextTools {
		t.Run(next, func(t *testing.T) {
			t.Parallel()
			input := read(t, filepath.Join("testdata/formats", next, "input.txt"))
			want := failureNames(t, input)
			if len(want) == 0 {
				t.Fatal("the recording has no failure")
			}
			for _, first := range runners {
				// Within a failure, gotestsum prints go test's own lines.
				printedBy := strings.Replace(first.format, "gotestsum", "gotest", 1)
				if strings.HasPrefix(next, printedBy+"/") {
					continue
				}
				lines := slices.Collect(bytes.Lines(first.input))
				for cut := 1; cut <= cuts; cut++ {
					count := len(lines) * cut / (cuts + 1)
					if count > 0 && ownsWhatFollows(lines[count-1]) {
						continue
					}
					got := failureNames(t, slices.Concat(bytes.Join(lines[:count], nil), input))
					lost := slices.DeleteFunc(slices.Clone(want), func(name string) bool { return slices.Contains(got, name) })
					if len(lost) > 0 {
						t.Errorf("%s, cut after line %d, hides %d of %d failures, such as %q", first.dir, count, len(lost), len(want), lost[0])
					}
				}
			}
		})
	}
}

// ownsWhatFollows knows a compiler's message, after which any text may be the source that
// it quotes, and Ginkgo's counts, after which a go test failure is the suite's own.
func ownsWhatFollows(line []byte) bool {
	return bytes.Contains(line, []byte(": error: ")) || bytes.HasPrefix(line, []byte("FAIL! -- "))
}

// failureNames returns the failed tests and the diagnostics that are errors.
func failureNames(t *testing.T, input []byte) (names []string) {
	t.Helper()
	for _, group := range formattest.Reduce(t, input, pith.Options{NoStore: true}).Groups {
		if group.Level == pipeline.Fail || group.Level == pipeline.Error && group.Role == pipeline.Diagnostic {
			names = append(names, group.Name())
		}
	}
	return names
}

func TestARunnerWithinAPassingTestIsNoPartOfTheRun(t *testing.T) {
	const (
		header = "============================= test session starts ==============================\ncollected 2 items\n\n"
		ending = "\n============================== 2 passed in 0.60s ===============================\n"
	)
	hosts := map[string][2]string{
		"-s":  {"test_cli.py .\n", ".\n"},
		"-sv": {"test_cli.py::test_help PASSED\ntest_cli.py::test_run \n", "PASSED\n"},
	}
	for _, guest := range runnerRecordings(t) {
		if guest.format == "pytest" && formattest.Reduce(t, guest.input, pith.Options{NoStore: true}).CutOff {
			continue // The closing count may be its own.
		}
		for flags, host := range hosts {
			input := header + host[0] + string(guest.input) + host[1] + ending
			report := formattest.Reduce(t, []byte(input), pith.Options{NoStore: true, Exit: new(0)})
			if counts := report.Counts; counts.Passed != 2 || counts.Failed+counts.Skipped > 0 || report.CutOff {
				t.Errorf("%s under %s: the counts are %+v, and cut off is %v", guest.dir, flags, counts, report.CutOff)
			}
		}
	}
}

func runnerRecordings(t *testing.T) []recording {
	t.Helper()
	runners, _ := builtin.Formats().Select(string(pipeline.Tests))
	return slices.DeleteFunc(recordings(t), func(r recording) bool {
		return !slices.ContainsFunc(runners, func(runner *formats.Format) bool { return runner.Name == r.format })
	})
}

func TestARunnerThatIsFollowedByAnotherToolIsNotCutOff(t *testing.T) {
	const input = "PASS ./a.test.js\nTest Suites: 1 passed, 1 total\nTests:       1 passed, 1 total\nRan all test suites.\n\ncoverage is fine\n" +
		"  console.error a.js:33\n    late\n\n\nnpm ERR! code ELIFECYCLE\nnpm ERR! errno 1\n"
	if report := formattest.Reduce(t, []byte(input), pith.Options{NoStore: true}); report.CutOff {
		t.Errorf("the run reads as cut off:\n%s", report.Text)
	}
}

func TestMochaTakesOverAtALineThatJestWouldTakeForAPass(t *testing.T) {
	const (
		jest  = "PASS a.test.js\n  cart\n    ✓ adds (3 ms)\n"
		mocha = "\n  fare\n    ✓ counts people\n    1) needs a route\n    ✓ counts cars\n\n\n  2 passing (9ms)\n  1 failing\n\n" +
			"  1) fare\n       needs a route:\n     Error: no route\n      at Context.<anonymous> (test/fare.js:9:11)\n"
	)
	if got := failureNames(t, []byte(jest+mocha)); !slices.Equal(got, []string{"fare needs a route"}) {
		t.Errorf("the failures are %q", got)
	}
}
