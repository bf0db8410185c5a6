package reports

import (
	"cmp"
	"html"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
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
	record := pipeline.Record{Role: pipeline.Test, Level: test.level, Text: pipeline.Clip(test.name, pipeline.MaxText)}
	if test.level == pipeline.Fail {
		p.found++
		record.Body = &pipeline.Body{Scope: pipeline.Copy(test.scope), Detail: test.failure.finish()}
	} else {
		if p.scope == nil || p.scope.Scope != test.scope {
			p.scope = &pipeline.Body{Scope: pipeline.Copy(test.scope)}
		}
		record.Body = p.scope
	}
	if test.ofSuite {
		record.Role = pipeline.Entry
		record.Level = pipeline.Error
	}
	p.cover(&record, test.extent, line)
	p.out.Emit(&record)
}
