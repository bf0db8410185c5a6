package runner

import (
	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/pipeline"
)

// A Tally is a summary line of files or tests: "1 failed, 2 passed, 3 total".
type Tally struct {
	pipeline.TestCounts
	Total int
}

// ReadTally reads the counts of a summary line. A test yet to be written is skipped.
func ReadTally(text string) (tally Tally) {
	for word, count := range scan.Tally(text) {
		switch word {
		case "passed", "expected": // Vitest's "2 expected fail".
			tally.Passed += count
		case "failed":
			tally.Failed += count
		case "skipped", "todo":
			tally.Skipped += count
		case "total":
			tally.Total = count
		}
	}
	return tally
}

// Short reports whether some of the total have no result, as after a bail.
func (t Tally) Short() bool { return t.Passed+t.Failed+t.Skipped < t.Total }

// Files tells history which test files ran to their end.
//
// Quiet reporters name only the files that fail. To name those as scopes would
// make every other file look as if it had not run, so they wait for the summary.
type Files struct {
	Out *formats.Output

	failed []string
	// named says that a file has been named as a scope.
	named bool
}

// Done says that a file has run.
func (f *Files) Done(file string, failed, namesPasses bool) {
	if failed && !namesPasses && len(f.failed) < testrun.MaxHeld {
		f.failed = append(f.failed, file)
	} else {
		f.end(pipeline.Ending{Scope: file, NamesPasses: namesPasses})
	}
}

// Broken says that some or all of a file's tests could not run.
func (f *Files) Broken(file string) { f.end(pipeline.Ending{Scope: file, Partial: true}) }

func (f *Files) end(ending pipeline.Ending) {
	f.named = true
	f.Out.End(ending)
}

// Finish ends the run with the runner's summary.
func (f *Files) Finish(run *testrun.Run, files, tests Tally, namesPasses bool) {
	partial := files.Short() || tests.Short() || tests.Total == 0
	if f.named || files.Passed == 0 {
		for _, file := range f.failed {
			f.end(pipeline.Ending{Scope: file, Partial: tests.Short()})
		}
	}
	run.End(pipeline.Ending{Totals: &tests.TestCounts, Partial: partial, NamesPasses: namesPasses})
	f.failed = nil
	f.named = false
}
