package reports

import (
	"cmp"
	"html"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/pipeline"
)

// A testCase is the one that is open, or an error of a suite's own.
type testCase struct {
	open        bool
	name, scope string
	level       pipeline.Level
	extent      formats.Extent
	ofSuite     bool
	// todo says that Node expects it to fail.
	todo    bool
	failure explanation
}

func (p *junitParser) beginTest(tag tag) {
	test := &p.test
	test.begin(p.tagAt)
	for name, value := range tag.each {
		switch name {
		case "name":
			test.name = printable(html.UnescapeString(value))
		case "classname":
			test.scope = printable(html.UnescapeString(value))
		case "status", "result":
			test.level = max(test.level, levelOf(value))
		}
	}
	// Jest and Mocha repeat the name as the class, and Node calls every class "test".
	test.name = strings.TrimSpace(cmp.Or(test.name, test.scope))
	if test.scope == "test" || strings.Contains(test.name, strings.TrimSpace(test.scope)) {
		test.scope = p.suite()
	}
}

func (t *testCase) begin(extent formats.Extent) {
	t.open = true
	t.name = ""
	t.scope = ""
	t.level = pipeline.Pass
	t.extent = extent
	t.ofSuite = false
	t.todo = false
	t.failure.reset()
}

// levelOf reads the attributes by which GoogleTest and CTest give a result.
func levelOf(status string) pipeline.Level {
	switch status {
	case "notrun", "disabled", "skipped", "suppressed":
		return pipeline.Skip
	case "fail", "failed", "error":
		return pipeline.Fail
	}
	return pipeline.Pass
}

func (p *junitParser) beginInner(tag tag) {
	p.inner = strings.Clone(tag.name)
	isFailure := tag.name == "failure" || tag.name == "error"
	if isFailure && !p.test.open {
		p.test.begin(p.tagAt)
		p.test.name = cmp.Or(p.suite(), "the suite")
		p.test.ofSuite = true
	}
	switch {
	case !p.test.open || p.test.todo:
	case isFailure:
		p.test.level = pipeline.Fail
		p.test.failure.beginFailure(p.test.name, tag.get("type"), tag.get("message"))
	case tag.name == "skipped" && scan.HasPrefix(tag.get("message"), "Unable to find executable", "Required Files Missing", "Fixture dependency failed"):
		// CTest counts these as failed everywhere but here.
		p.test.level = pipeline.Fail
		p.test.failure.beginFailure(p.test.name, "", tag.get("message"))
	case tag.name == "skipped":
		p.test.level = max(p.test.level, pipeline.Skip)
		p.test.todo = tag.get("type") == "todo"
	case tag.name == "system-out" || tag.name == "system-err":
		p.test.failure.beginOutput()
	}
}

func (p *junitParser) endInner(line *pipeline.Line) {
	p.inner = ""
	p.test.failure.endPart()
	if p.test.ofSuite {
		p.endTest(line)
	}
}

// endTest emits the open test, if there is one.
func (p *junitParser) endTest(line *pipeline.Line) {
	test := &p.test
	if !test.open {
		return
	}
	test.open = false
	id := testrun.ID{Scope: test.scope, Name: test.name}
	p.cover(&p.run.Start(nil, id).Record, test.extent, line)
	failed := p.run.Result(nil, id, test.level)
	if failed == nil {
		return
	}
	p.found++
	failed.Detail = test.failure.finish()
	if test.ofSuite {
		failed.Role = pipeline.Entry
		failed.Level = pipeline.Error
	}
	p.run.Flush()
}
