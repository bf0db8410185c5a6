package reports

import (
	"iter"
	"strconv"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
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
		return &junitParser{out: out, run: testrun.New(out, testrun.Options{})}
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
	var root rootCheck
	if !root.decides(line.Text) {
		formats.Ahead(ahead).Any(root.decides)
	}
	return root.isReport && !scan.IsExample(line, ahead)
}

// A rootCheck reads the first elements of an XML document.
type rootCheck struct {
	scanner           xmlScanner
	inSuite, isReport bool
}

// decides reads a line, and reports whether isReport is now settled.
func (r *rootCheck) decides(text string) bool {
	r.scanner.feed(text, false)
	for !r.scanner.done() {
		kind, token := r.scanner.next()
		if kind == xmlText && strings.TrimSpace(token) != "" {
			return true
		}
		if kind != xmlTag {
			continue
		}
		tag := parseTag(token)
		if !isSuite(tag.name) {
			r.isReport = r.inSuite && scan.HasPrefix(token, "testcase", "properties", "system-", "error", "failure")
			return true
		}
		if tag.get("tests") != "" || r.inSuite && tag.ends {
			r.isReport = true
			return true
		}
		r.inSuite = true
	}
	return false
}

type junitParser struct {
	out     *formats.Output
	run     *testrun.Run
	scanner xmlScanner
	// suites are the names of those that are open, and depth counts them.
	suites []string
	depth  int
	begun  bool
	// tagAt is where the last tag began.
	tagAt formats.Extent

	test testCase
	// last is the last line that ended within a test.
	last pipeline.Line
	// inner is the element whose text is being read, if any.
	inner string
	// declared is the most failures that a suite has claimed, and found counts those seen.
	declared, found int
}

func (p *junitParser) Read(line *pipeline.Line) formats.Verdict {
	scanner := &p.scanner
	if text := scan.Unindent(line.Text); !line.Continued && !scanner.inMarkup() {
		if p.begun && p.depth > 0 && strings.HasPrefix(text, "<?xml ") {
			return formats.Leave // The report stopped short, and another begins.
		}
		if p.inner == "" && text != "" && text[0] != '<' {
			return formats.Pass
		}
	}
	scanner.feed(line.Text, line.Unfinished)
	for !scanner.done() {
		wasInTag := scanner.inTag
		kind, token := scanner.next()
		if !wasInTag && (kind == xmlTag || scanner.inTag) {
			p.tagAt = formats.ExtentAt(line, scanner.offset(scanner.start))
		}
		switch {
		case kind == xmlTag:
			p.readTag(parseTag(token), line)
		case kind == xmlText && p.begun && p.depth == 0 && strings.TrimSpace(token) != "":
			p.out.EmitPart(line, max(scanner.offset(scanner.start), 0), len(line.Text))
			return formats.TakeLast
		case kind != xmlNothing && p.test.open:
			p.test.failure.write(token, kind == xmlText)
		}
	}
	if p.test.open {
		p.last = *line
		if !line.Unfinished {
			p.test.failure.endLine()
		}
	}
	if p.begun && p.depth == 0 && !line.Unfinished && !scanner.inMarkup() {
		return formats.TakeLast
	}
	return formats.Take
}

func (p *junitParser) readTag(tag tag, line *pipeline.Line) {
	switch {
	case p.inner != "" && (tag.name != p.inner || tag.starts):
		// Markup within a message or an output is no part of the report.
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

func (p *junitParser) readSuite(tag tag, line *pipeline.Line) {
	p.endTest(line)
	if tag.starts {
		p.begun = true
		p.depth++
		if p.depth <= maxSuites {
			p.suites = append(p.suites, pipeline.Copy(printable(tag.get("name"))))
		}
		failures, _, _ := scan.Number(tag.get("failures"))
		errors, _, _ := scan.Number(tag.get("errors"))
		p.declared = max(p.declared, failures+errors)
	}
	if !tag.ends || p.depth == 0 {
		return
	}
	p.depth--
	p.suites = p.suites[:min(len(p.suites), p.depth)]
	if p.depth > 0 {
		return
	}
	// Suites' counts are too often wrong to be totals, but must not be read as green.
	if p.declared > 0 && p.found == 0 {
		record := pipeline.NewRecord(pipeline.Entry, pipeline.Error, "the report names none of the failures and errors that it counts: "+strconv.Itoa(p.declared))
		p.cover(record, p.tagAt, line)
		p.out.Emit(record)
	}
	p.declared = 0
	p.found = 0
	p.run.End(pipeline.Ending{NamesPasses: true})
}

func (p *junitParser) suite() string {
	// These are what jest-junit and CTest write for a suite without a name.
	if last := len(p.suites) - 1; last >= 0 && p.suites[last] != "undefined" && p.suites[last] != "(empty)" {
		return p.suites[last]
	}
	return ""
}

func (p *junitParser) cover(record *pipeline.Record, extent formats.Extent, line *pipeline.Line) {
	extent.Cover(record, line, max(p.scanner.offset(p.scanner.at), 0))
}

// Close keeps a failure that was cut off. Any other test may yet have failed.
func (p *junitParser) Close() {
	if p.test.level == pipeline.Fail {
		p.endTest(&p.last)
	}
	if !p.begun || p.depth > 0 {
		p.out.CutOff()
	}
}
