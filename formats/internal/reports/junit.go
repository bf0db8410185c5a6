package reports

import (
	"cmp"
	"html"
	"iter"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

var junit = &formats.Format{
	Name:   "junit",
	Title:  "JUnit report",
	Family: pipeline.Tests,
	About:  "JUnit XML of any size, or several files in a row: every test case, with its failure and output",
	Signs:  formats.Prefixes("<?xml", "<testsuite"),
	Opens:  opensJUnit,
	New: func(out *formats.Output) formats.Parser {
		parser := newXMLParser(out)
		parser.report = &junitReport{xmlParser: parser}
		return parser
	},
	Pieces: true,
	Data:   true,
	Resumes: func(text string) bool {
		return scan.Contains(text, "</system-", "</failure>", "</error>", "</testcase>")
	},
}

// maxSuites is how deep suites keep their names.
const maxSuites = 64

func isSuite(name string) bool { return name == "testsuite" || name == "testsuites" }

// opensJUnit wants a suite at the root, and one of a report's own elements in
// it. PHPUnit's settings have suites too, of directories.
func opensJUnit(line *pipeline.Line, ahead iter.Seq[string]) bool {
	inSuite := false
	return peekXML(line, ahead, func(tag tag) (opens, known bool) {
		if !isSuite(tag.name) {
			return inSuite && tag.starts && scan.HasPrefix(tag.name, "testcase", "properties", "system-", "error", "failure"), true
		}
		isReport := tag.get("tests") != "" || inSuite && tag.ends
		inSuite = true
		return isReport, isReport
	})
}

type junitReport struct {
	*xmlParser
	// suites are the names of those that are open.
	suites []string
}

func (p *junitReport) readTag(tag tag, line *pipeline.Line) {
	switch {
	case isSuite(tag.name):
		p.readSuite(tag, line)
	case tag.name == "testcase":
		if tag.starts {
			p.endTest(line)
			p.beginTest(tag)
		}
		if tag.ends {
			p.endTest(line)
		}
	case tag.name != "properties":
		if tag.starts {
			p.beginInner(tag)
		}
		if tag.ends {
			p.endInner(line)
		}
	}
}

func (p *junitReport) readSuite(tag tag, line *pipeline.Line) {
	p.endTest(line)
	if tag.starts {
		p.descend()
		if p.depth <= maxSuites {
			p.suites = append(p.suites, pipeline.Copy(printable(tag.get("name"))))
		}
		p.declared = max(p.declared, tag.number("failures")+tag.number("errors"))
	}
	if tag.ends {
		p.ascend(line)
		p.suites = p.suites[:min(len(p.suites), p.depth)]
	}
}

func (p *junitReport) suite() string {
	// These are what jest-junit and CTest write for a suite without a name.
	if last := len(p.suites) - 1; last >= 0 && p.suites[last] != "undefined" && p.suites[last] != "(empty)" {
		return p.suites[last]
	}
	return ""
}

func (p *junitReport) beginTest(tag tag) {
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

func (p *junitReport) beginInner(tag tag) {
	p.beginText(tag)
	isFailure := tag.name == "failure" || tag.name == "error"
	if isFailure && !p.test.open {
		p.test.beginError(p.tagAt, cmp.Or(p.suite(), "the suite"))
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
		p.test.failure.begin(inOutput)
	}
}

func (p *junitReport) endInner(line *pipeline.Line) {
	p.endText()
	if p.test.ofSuite {
		p.endTest(line)
	}
}
