package python

import (
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

func (r *unitRun) hold(failed *pipeline.Record) {
	if len(r.failed) < maxHeld {
		r.failed = append(r.failed, failed)
		r.byName[failed.Text] = failed
	}
}

func (r *unitRun) beginBlock(name string, line *pipeline.Line) {
	r.endBlock()
	r.current = r.byName[name]
	if r.current == nil {
		r.current = pipeline.NewRecord(pipeline.Test, pipeline.Fail, name)
		r.hold(r.current)
	}
	r.current.Cover(line)
	r.current.Announce(line)
	r.titling = true
	if strings.HasPrefix(line.Text, "UNEXPECTED") && len(r.current.Detail.Quotes) == 0 {
		r.current.Say("unexpected success", pipeline.Cause)
	}

	test, label := cutTestName(name)
	if test == "" {
		test = name
	} else if label != "" {
		r.current.Scope = subtestScope
	}
	isFixture := scan.HasPrefix(name, "setUpClass ", "setUpModule ", "tearDownClass ", "tearDownModule ")
	if isFixture || strings.Contains(name, "(unittest.loader.") {
		r.current.Scope = fixtureScope
	}
	if isFixture && strings.HasPrefix(name, "setUp") {
		r.setUps++
	}
	if isFixture || r.broken[test] {
		r.extra++
	} else if len(r.broken) < maxHeld {
		r.broken[strings.Clone(test)] = true
	}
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
	r.trace.moveTo(&r.current.Detail, detailLimit(len(r.failed)))
	if r.byName[r.current.Text] == nil {
		r.out.Emit(r.current)
	} else {
		r.told[r.current] = true
	}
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
	totals.Passed = max(r.ran-totals.Skipped-totals.Failed+r.extra, 0)

	// A failure that only -v named stands if the count has room for it.
	room := totals.Failed - len(r.told)
	for _, record := range r.failed {
		if !r.told[record] {
			room--
			if room < 0 {
				continue
			}
		}
		r.out.Emit(record)
	}
	r.ended = true
	if r.ran == 0 {
		r.out.EmitLine(line, pipeline.Entry, pipeline.Warn)
	}
	r.out.End(pipeline.Ending{Totals: &totals, Extra: r.extra - r.setUps, Partial: r.ran == 0})
	r.out.End(pipeline.Ending{Scope: subtestScope, Partial: r.ran == 0})
	r.out.End(pipeline.Ending{Scope: fixtureScope, Partial: r.ran == 0})
}
