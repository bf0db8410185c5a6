package python

import (
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/pipeline"
)

func (r *unitRun) beginBlock(name string, line *pipeline.Line) {
	r.endBlock()
	r.dropRunning()
	id := testrun.ID{Name: name}
	test, label := cutTestName(name)
	isSubtest := test != "" && label != ""
	isFixture := isFixtureName(name)
	if isSubtest {
		r.current = r.run.Explain(line, id)
		r.current.Scope = subtestScope
	} else {
		// A test gets a further heading for its teardown and for each clean-up.
		if earlier := r.run.Find(id); earlier != nil && earlier.Explained() && !isFixture {
			r.repeats++
		}
		r.current = r.run.ExplainMore(line, id)
	}
	r.current.Announce(line)
	r.titling = true
	if strings.HasPrefix(line.Text, "UNEXPECTED") && len(r.current.Detail.Quotes) == 0 {
		r.current.Say("unexpected success", pipeline.Cause)
	}
	if isFixture || strings.Contains(name, "(unittest.loader.") {
		r.current.Scope = fixtureScope
	}
	if isFixture && strings.HasPrefix(name, "setUp") {
		r.setUps++
	}
	if isFixture {
		r.fixtures++
	}
}

func isFixtureName(name string) bool {
	return scan.HasPrefix(name, "setUpClass ", "setUpModule ", "tearDownClass ", "tearDownModule ")
}

// countExtra counts the failures that ran no test, or the same test as another.
func (r *unitRun) countExtra() int {
	extra := r.fixtures
	seen := map[string]bool{}
	for _, failed := range r.run.Failures() {
		test, _ := cutTestName(failed.Text)
		if test == "" || isFixtureName(test) || !failed.Explained() {
			continue
		}
		if seen[test] {
			extra++
		}
		seen[test] = true
	}
	return extra
}

func (r *unitRun) readBlock(line *pipeline.Line) {
	r.current.Cover(line)
	switch text := line.Text; {
	case r.titling:
		r.titling = false
		r.current.Detail.Add(pipeline.Quote{Text: text, Line: line.Number, Weight: pipeline.Context})
	case text == "Stdout:" || text == "Stderr:" || strings.HasPrefix(text, "-------------------- >> begin captured"):
		r.trace.captured = true
	case !strings.HasPrefix(text, "--------------------- >> end captured"):
		r.trace.add(text, line.Number)
	}
}

func (r *unitRun) endBlock() {
	if r.current == nil {
		return
	}
	r.trace.moveTo(&r.current.Detail)
	r.current = nil
	r.trace = traceback{}
}

// end reads the verdict: "FAILED (failures=1, errors=1, skipped=1)".
func (r *unitRun) end(line *pipeline.Line) {
	var totals pipeline.TestCounts
	tally, _ := scan.Between(line.Text, "(", ")")
	for part := range strings.SplitSeq(tally, ", ") {
		kind, number, _ := strings.Cut(part, "=")
		switch count, _, _ := scan.Number(number); kind {
		case "failures", "errors", "unexpected successes":
			totals.Failed += count
		case "skipped", "SKIP", "skips", "expected failures":
			totals.Skipped += count
		}
	}
	if !strings.HasPrefix(line.Text, "FAILED") {
		totals.Failed = 0 // Before Python 3.4, an unexpected success was no failure.
	}
	totals.Failed = max(totals.Failed-r.repeats, 0)
	extra := r.countExtra()
	totals.Passed = max(r.ran-totals.Skipped-totals.Failed+extra, 0)
	r.ended = true
	if r.ran == 0 {
		r.out.EmitLine(line, pipeline.Entry, pipeline.Warn)
	}
	r.run.End(pipeline.Ending{Totals: &totals, Extra: extra - r.setUps, Partial: r.ran == 0})
	r.run.End(pipeline.Ending{Scope: subtestScope, Partial: r.ran == 0})
	r.run.End(pipeline.Ending{Scope: fixtureScope, Partial: r.ran == 0})
}
