package reports

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

var nunit = &formats.Format{
	Name:   "nunit-xml",
	Title:  "NUnit report",
	Family: pipeline.Tests,
	About:  "NUnit XML of versions 2 and 3, also from Pester and Unity: every test case, and the errors of fixtures",
	Signs:  formats.Prefixes("<?xml", "<test-run", "<test-results", "<test-suite"),
	Opens: func(line *pipeline.Line, ahead iter.Seq[string]) bool {
		return peekXML(line, ahead, func(root tag) (opens, known bool) {
			hasResults := cmp.Or(root.get("total"), root.get("result"), root.get("success")) != ""
			return isNUnitSuite(root.name) && hasResults, true
		})
	},
	New: func(out *formats.Output) formats.Parser {
		parser := newXMLParser(out)
		parser.report = &nunitReport{xmlParser: parser}
		return parser
	},
	Pieces: true,
	Data:   true,
	Resumes: func(text string) bool {
		return scan.Contains(text, "</output>", "</message>", "</stack-trace>", "</test-case>")
	},
}

func isNUnitSuite(name string) bool {
	return name == "test-suite" || name == "test-run" || name == "test-results"
}

type nunitReport struct {
	*xmlParser
	// failedSuite names the suite that has just begun, if its failure may be its own.
	failedSuite string
	// inReason says that a failure or a reason is open. Assertions repeat their text.
	inReason bool
}

func (p *nunitReport) readTag(tag tag, line *pipeline.Line) {
	switch {
	case isNUnitSuite(tag.name):
		p.readSuite(tag, line)
	case tag.name == "test-case":
		if tag.starts {
			p.endTest(line)
			p.beginTest(tag)
		}
		if tag.ends {
			p.endTest(line)
		}
	case tag.name == "failure" || tag.name == "reason":
		p.readReason(tag, line)
	case tag.name == "message" && p.inReason:
		p.readText(tag, inFailure)
	case tag.name == "stack-trace" && p.inReason:
		p.readText(tag, inTrace)
	case tag.name == "output":
		p.readText(tag, inOutput)
	case slices.Contains([]string{"message", "stack-trace", "command-line", "description"}, tag.name):
		p.readText(tag, noPart)
	}
}

func (p *nunitReport) readSuite(tag tag, line *pipeline.Line) {
	p.endTest(line)
	p.failedSuite = ""
	if tag.starts {
		p.descend()
		p.declared = max(p.declared, tag.number("failed")+tag.number("failures")+tag.number("errors"))
	}
	if tag.starts && nunitLevel(tag) == pipeline.Fail {
		p.declared = max(p.declared, 1)
		if failsByItself(tag) {
			p.failedSuite = pipeline.Copy(printable(cmp.Or(tag.get("name"), "the test run")))
		}
	}
	if tag.ends {
		p.ascend(line)
	}
}

// failsByItself reports whether a suite's failure may say more than its tests' do.
func failsByItself(suite tag) bool {
	site := suite.get("site")
	testsRepeatIt := suite.get("label") == "Invalid" && suite.number("testcasecount") > 0
	return site != "Child" && site != "Parent" && !testsRepeatIt
}

func (p *nunitReport) beginTest(tag tag) {
	p.failedSuite = ""
	test := &p.test
	test.begin(p.tagAt)
	test.name = printable(tag.get("name"))
	test.level = nunitLevel(tag)
	// Version 2 has only a name, which is the full one.
	fixture, hasFixture := strings.CutSuffix(printable(tag.get("fullname")), "."+test.name)
	if !hasFixture {
		fixture = printable(tag.get("classname"))
	}
	test.scope = fixture
	if test.level == pipeline.Skip && tag.get("result") == "NotRunnable" {
		test.obstacle = notRunnable
	}
}

// nunitLevel reads the result of a test or a suite.
func nunitLevel(tag tag) pipeline.Level {
	// Unity adds the site: "Failed(Child)".
	result, _, _ := strings.Cut(tag.get("result"), "(")
	switch result {
	case "Passed", "Success", "Warning":
		return pipeline.Pass
	case "Failed", "Failure", "Error", "Cancelled":
		return pipeline.Fail
	case "": // Before version 2.5.
		if strings.EqualFold(tag.get("success"), "true") {
			return pipeline.Pass
		}
		if tag.get("success") != "" && !strings.EqualFold(tag.get("executed"), "false") {
			return pipeline.Fail
		}
	}
	return pipeline.Skip
}

func (p *nunitReport) readReason(tag tag, line *pipeline.Line) {
	p.inReason = !tag.ends
	if p.inReason && !p.test.open && p.failedSuite != "" {
		p.test.beginError(p.tagAt, p.failedSuite)
	}
	if !tag.ends || !p.test.ofSuite {
		return
	}
	detail := &p.test.failure.detail
	detail.Quotes = slices.DeleteFunc(detail.Quotes, func(quote pipeline.Quote) bool {
		return quote.Text == "One or more child tests had errors" || quote.Text == "Child test failed"
	})
	p.test.open = len(detail.Quotes) > 0
	p.endTest(line)
}
