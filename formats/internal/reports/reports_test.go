package reports_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/formats/formattest"
	"github.com/pith/pith/pipeline"
)

// summarize writes the formats, the counts of tests, and each problem with its detail.
func summarize(t *testing.T, input string) string {
	t.Helper()
	report := formattest.Promises(t, []byte(input), pith.Options{Store: t.TempDir()})
	text := strings.Join(report.Document().Formats, "+")
	if counts := report.Counts.TestCounts; counts != (pipeline.TestCounts{}) {
		text += fmt.Sprint(" ", counts)
	}
	if report.CutOff {
		text += " cut off"
	}
	for _, group := range report.Groups {
		if group.Level >= pipeline.Warn {
			text += "; " + group.Level.String() + " " + group.Name()
			for _, quote := range group.Detail.Quotes {
				text += " | " + pipeline.Clip(strings.TrimSpace(quote.Text), 40)
			}
		}
	}
	return text
}

func check(t *testing.T, tests map[string][2]string) {
	t.Helper()
	for name, test := range tests {
		if got := summarize(t, test[0]); got != test[1] {
			t.Errorf("%s:\n got %s\nwant %s", name, got, test[1])
		}
	}
}

func TestJUnit(t *testing.T) {
	suite := func(cases string) string { return `<testsuite name="s" tests="1">` + cases + "</testsuite>" }
	failing := func(inner string) string { return suite(`<testcase name="a">` + inner + "</testcase>") }
	long := strings.Repeat("word ", pipeline.PieceSize/2)
	check(t, map[string][2]string{
		"another encoding declared": {`<?xml version="1.0" encoding="ISO-8859-1"?>` + failing(`<failure message="é"/>`), "junit {0 1 0}; fail a (s) | é"},
		"a cause far up in the output": {
			failing("<failure/><system-out>no fixture found\n" + strings.Repeat("[ RUN      ] A.B\n[       OK ] A.B\n", 50) + "</system-out>"), "junit {0 1 0}; fail a (s) | no fixture found",
		},
		"a carriage return in a failure":            {failing("\n<failure>10%\r40%&#13;stalled</failure>\n"), "junit {0 1 0}; fail a (s) | 10% 40% stalled"},
		"a carriage return in a report of one line": {failing("<failure>10%\rstalled</failure>"), "junit {0 1 0}; fail a (s) | 10% stalled"},
		"a redraw after the report":                 {suite(`<testcase name="a"/>`) + "\nERROR 10%\rERROR refused\n", "junit+logs {1 0 0}; error ERROR refused"},
		"a tag on many lines": {
			suite("<testcase\n name = 'a &gt; b'\n classname=\"C\">\n<failure message=\"x > y\nz\"\n/></testcase>"), "junit {0 1 0}; fail a > b (C) | x > y | z",
		},
		"markup in CDATA and comments": {
			failing("<!-- <skipped/>\n--><failure><![CDATA[<testcase/> &amp;\n]]>&lt;</failure>"), "junit {0 1 0}; fail a (s) | <testcase/> &amp; | <",
		},
		"colour and stray characters": {failing("<failure>#x1B[31mred&#27;[0m & 1 < 2 \x01</failure>"), "junit {0 1 0}; fail a (s) | red & 1 < 2"},
		"a Python trace": {
			failing("<error>Traceback (most recent call last):\n  File \"a.py\", line 2, in f\n    g()\nKeyError: 1</error>"),
			`junit {0 1 0}; fail a (s) | File "a.py", line 2, in f | g() | KeyError: 1`,
		},
		"two failures of one name": {
			suite(`<testcase name="a"><failure message="one"/></testcase><testcase name="a"><failure message="two"/></testcase>`),
			"junit {0 2 0}; fail a (s) | one; fail a #2 (s) | two",
		},
		"entities in output": {
			failing("<failure/><system-out>a &amp;lt; b\n<![CDATA[c &lt; d]]></system-out>"), "junit {0 1 0}; fail a (s) | a &lt; b | c &lt; d",
		},
		"a pass after a retry":      {failing(`<flakyFailure message="x"><stackTrace>y</stackTrace></flakyFailure>`), "junit {1 0 0}"},
		"a pass that prints errors": {failing("<system-out>\nERROR x\n<error>y</error></system-out>"), "junit {1 0 0}"},
		"output before the failure": {failing("<system-out>said</system-out><failure message=\"Failed\"/>"), "junit {0 1 0}; fail a (s) | said"},
		"results in attributes": {
			suite(`<testcase name="a" status="notrun"/><testcase name="b" status="run" result="skipped"/><testcase name="c" status="fail"/>`),
			"junit {0 1 2}; fail c (s)",
		},
		"an error of the suite": {suite(`<error message="no database"/>`), "junit; error s | no database"},
		"failures only counted": {
			`<testsuite tests="2" errors="1"><testcase name="a"/></testsuite>`, "junit {1 0 0}; error the report names none of the failures and errors that it counts: 1",
		},
		"a test without a name":  {suite(`<testcase name="" classname=""/>`), "junit {1 0 0}"},
		"no tests":               {"<?xml version=\"1.0\"?>\n<testsuites></testsuites>\n", "junit"},
		"files in a row":         {failing("") + `<?xml version="1.0"?>` + failing("") + "\n" + failing(""), "junit {3 0 0}"},
		"text after the report":  {failing("") + "ERROR no disk\n", "junit {1 0 0}; error ERROR no disk"},
		"cut off in a failure":   {`<testsuite tests="3"><testcase name="a"/><testcase name="b"><failure>got 1`, "junit {1 1 0} cut off; fail b | got 1"},
		"cut off in a test":      {`<testsuite tests="3"><testcase name="a">`, "junit cut off"},
		"killed before the next": {"<testsuite tests=\"3\">\n<testcase name=\"a\"/>\nERROR killed\n", "junit+logs {1 0 0} cut off; error ERROR killed"},
		"long attributes and text": {
			failing(`<failure message="`+long+long+`" type="IOException"><![CDATA[`+long+"]]></failure>") + failing(""),
			"junit {1 1 0}; fail a (s) | IOException: word word word word … | word word word word word word word …",
		},
		"PHPUnit's settings":     {"<testsuites>\n<testsuite name=\"unit\">\n<directory>tests</directory>\n", "logs"},
		"an example in a manual": {"It writes:\n```xml\n" + failing("<failure/>") + "\n```\n", "logs"},
		"other XML":              {"<?xml version=\"1.0\"?>\n<project><testsuite/></project>\n", "logs"},
	})
}

func TestJUnitHistory(t *testing.T) {
	const failed = `<testcase classname="C" name="%s"><failure message="no"/></testcase>`
	options := pith.Options{Store: t.TempDir(), Key: "tests"}
	formattest.Reduce(t, fmt.Appendf(nil, "<testsuite>"+failed+failed+failed+"</testsuite>", "mended", "skipped", "removed"), options)
	changes := formattest.Reduce(t, []byte(`<testsuite><testcase classname="C" name="mended"/><testcase classname="D" name="removed"/>`+
		`<testcase classname="C" name="skipped"><skipped/></testcase></testsuite>`), options).Changes
	if len(changes.Fixed) != 1 || changes.Fixed[0].Name != "mended (C)" || len(changes.NotRun) != 2 {
		t.Errorf("got %+v", changes)
	}
}

func TestSARIF(t *testing.T) {
	const (
		tool  = `"tool": {"driver": {"rules": [{"id": "R", "defaultConfiguration": {"level": "error"}, "messageStrings": {"m": {"text": "{0} leaks"}}}]}}`
		place = `"locations": [{"physicalLocation": {"artifactLocation": {"uri": "file:///C:/a%20b.c"}, "region": {"startLine": 3}}}, ` +
			`{"physicalLocation": {"artifactLocation": {"uri": "other.c"}}}]`
	)
	run := func(fields string) string { return `{"version": "2.1.0", "runs": [{` + fields + `}]}` }
	result := func(fields string) string {
		return run(tool + `, "results": [{"message": {"text": "bad"}, ` + fields + `}]`)
	}
	check(t, map[string][2]string{
		"the rule's level":         {result(`"ruleId": "R", ` + place), "sarif; error C:/a b.c:3: bad (R)"},
		"the default level":        {result(`"ruleId": "S"`), "sarif; warn bad (S)"},
		"rules come later":         {run(`"results": [{"ruleId": "R", "message": {"text": "bad\nmore"}}], ` + tool), "sarif; error bad (R) | more"},
		"a message by ID":          {run(tool + `, "results": [{"ruleIndex": 0, "message": {"id": "m", "arguments": ["p"]}}]`), "sarif; error p leaks (R)"},
		"a note":                   {result(`"level": "note"`), "sarif"},
		"a passed check":           {result(`"ruleId": "R", "kind": "pass"`), "sarif"},
		"suppressed":               {result(`"ruleId": "R", "suppressions": [{"kind": "inSource"}]`), "sarif"},
		"accepted, then rejected":  {result(`"suppressions": [{"status": "accepted"}, {"status": "rejected"}]`), "sarif"},
		"no status, then rejected": {result(`"suppressions": [{"kind": "inSource"}, {"status": "rejected"}]`), "sarif"},
		"under review":             {result(`"ruleId": "R", "suppressions": [{"status": "underReview"}]`), "sarif; error bad (R)"},
		"gone, then rejected":      {result(`"baselineState": "absent", "suppressions": [{"status": "rejected"}]`), "sarif"},
		"suppression denied":       {result(`"ruleId": "R", "suppressions": [{"status": "rejected"}]`), "sarif; error bad (R)"},
		"a file by index": {
			run(tool + `, "results": [{"message": {"text": "bad"}, "locations": [{"physicalLocation": {"artifactLocation": {"index": 0}}}]}], ` +
				`"artifacts": [{"location": {"uri": "a.c"}}]`), "sarif; warn a.c: bad",
		},
		"cut off":    {`{"runs": [{"results": [{"ruleId": "R", "message": {"text": "bad"}}, {"rul`, "sarif cut off; warn bad (R)"},
		"other runs": {`{"runs": [{"id": 1, "results": [1]}]}`, "json"},
	})
}

func TestESLint(t *testing.T) {
	const file = `{"filePath":"a.js","messages":[{"ruleId":"eqeqeq","severity":2,"message":"No.","line":1,"column":2}],` +
		`"suppressedMessages":[{"ruleId":"curly","severity":2,"message":"Hidden."}]}`
	check(t, map[string][2]string{
		"with metadata":  {`{"results":[` + file + `],"metadata":{"cwd":"/"}}`, "eslint; error a.js:1:2: No. (eqeqeq)"},
		"indented":       {"[\n" + strings.ReplaceAll(file, ",", ",\n") + "\n]\n", "eslint; error a.js:1:2: No. (eqeqeq)"},
		"clean":          {`[{"filePath":"a.js","messages":[],"errorCount":0}]`, "eslint"},
		"before a tool":  {"[" + file + "]npm ERR! failed\n", "eslint; error a.js:1:2: No. (eqeqeq); error npm ERR! failed"},
		"other messages": {`[{"filePath":"chat.txt","messages":[{"from":"a"}]}]`, "json"},
	})
}
