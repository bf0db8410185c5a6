package reports_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pith/pith/pipeline"
)

func TestTRX(t *testing.T) {
	const root = `<TestRun xmlns="http://microsoft.com/schemas/VisualStudio/TeamTest/2010">`
	run := func(inner string) string { return root + inner + "</TestRun>" }
	result := func(name, outcome, inner string) string {
		return fmt.Sprintf(`<UnitTestResult testName=%q outcome=%q>%s</UnitTestResult>`, name, outcome, inner)
	}
	summary := func(outcome string) string {
		return `<ResultSummary outcome="` + outcome + `"><RunInfo outcome="Error"><Text>host crashed</Text></RunInfo></ResultSummary>`
	}
	check(t, map[string][2]string{
		"inner results": {
			run(result("a", "Failed", "<InnerResults>"+result("a (1)", "Passed", "")+result("a (2)", "Timeout", "")+"</InnerResults>")), "trx {1 1 0}; fail a (2)",
		},
		"translated frames": {
			run(result("a", "Failed", "<Message>nein</Message><StackTrace>bei System.A.B()\nbei Shop.C()</StackTrace>")), "trx {0 1 0}; fail a | nein | bei Shop.C()",
		},
		"a pass that prints errors": {run(result("a", "Passed", "<StdOut>\nERROR x\n</StdOut>")), "trx {1 0 0}"},
		"an aborted test":           {run(result("a", "Aborted", "")), "trx {0 0 1}; error a: aborted"},
		"a crashed host":            {run(result("a", "Passed", "") + summary("Failed")), "trx {1 0 0}; error the test run | host crashed"},
		"a notice in a green run":   {run(result("a", "Passed", "") + summary("Completed")), "trx {1 0 0}"},
		"cut off":                   {root + result("a", "Passed", ""), "trx {1 0 0} cut off"},
		"another TestRun":           {"<TestRun>\n<Lap/>\n</TestRun>\n", "logs"},
	})
}

func TestNUnit(t *testing.T) {
	const failure = "<failure><message>no</message></failure>"
	run := func(inner string) string { return `<test-results total="1">` + inner + "</test-results>" }
	check(t, map[string][2]string{
		"before version 2.5": {
			run(`<test-case name="a" executed="True" success="True"/><test-case name="b" executed="False"/>` +
				`<test-case name="c" executed="True" success="False">` + failure + "</test-case>"), "nunit-xml {1 1 1}; fail c | no",
		},
		"an assertion repeats the failure": {
			run(`<test-case name="a" fullname="C.a" result="Failed">` + failure + "<assertion><message>no</message></assertion></test-case>"),
			"nunit-xml {0 1 0}; fail a (C) | no",
		},
		"an assembly that does not load": {
			run(`<test-suite name="a.dll" result="Failed" label="Invalid" testcasecount="0"><reason><message>not found</message></reason></test-suite>`),
			"nunit-xml; error a.dll | not found",
		},
		"an ignored fixture": {run(`<test-suite name="C" result="Ignored"><reason><message>later</message></reason></test-suite>`), "nunit-xml"},
		"a suite's settings": {"<test-suite name=\"a\">\n<class name=\"B\"/>\n</test-suite>\n", "logs"},
	})
}

func TestMocha(t *testing.T) {
	const stats = `{"stats":{"passes":0,"pending":0,"failures":1},`
	failing := func(err string) string {
		return stats + `"tests":[],"failures":[{"fullTitle":"a","err":{` + err + `}}],"passes":[]}`
	}
	check(t, map[string][2]string{
		"values that the message lacks": {failing(`"message":"differ","actual":"[\n  1\n]","expected":"[]"`), "mocha-json {0 1 0}; fail a | differ | expected: [] | actual: [ 1 ]"},
		"the class from the stack":      {failing(`"stack":"TypeError: no\n    at f (a.js:1:2)","message":"no"`), "mocha-json {0 1 0}; fail a | TypeError: no | at f (a.js:1:2)"},
		"cut off":                       {stats + `"tests":[{"fullT`, "mocha-json {0 1 0} cut off"},
		"other statistics":              {`{"stats":{"passes":3},"players":[]}`, "json"},
	})
}

func TestRSpec(t *testing.T) {
	check(t, map[string][2]string{
		"a load error": {
			`{"version":"3.13.0","messages":["\nAn error occurred while loading ./a_spec.rb.\nNameError: no\n","No examples found."],"examples":[],` +
				`"summary":{"duration":0.1,"example_count":0,"errors_outside_of_examples_count":1}}`,
			"rspec-json; error An error occurred while loading ./a_spec.rb. | NameError: no",
		},
		"other examples": {`{"version":"1","examples":[{"id":1,"input":"a"}]}`, "json"},
	})
}

func TestDart(t *testing.T) {
	const (
		start = `{"protocolVersion":"0.1.1","runnerVersion":null,"type":"start"}` + "\n" + `{"test":{"id":1,"name":"a"},"type":"testStart"}` + "\n"
		fault = `{"testID":1,"error":"no","stackTrace":"","type":"error"}` + "\n"
	)
	result := func(id int, result string) string {
		return fmt.Sprintf(`{"testID":%d,"result":%q,"type":"testDone"}`+"\n", id, result)
	}
	printed := func(text string) string { return `{"testID":1,"message":"` + text + `","type":"print"}` + "\n" }
	done := func(success string) string { return `{"success":` + success + `,"type":"done"}` + "\n" }
	var passes strings.Builder
	for id := range 300 {
		passes.WriteString(result(id+1, "success"))
	}
	check(t, map[string][2]string{
		"a pass after a retry": {start + fault + result(1, "success") + done("true"), "dart-json {1 0 0}"},
		"a late error":         {start + result(1, "success") + fault + done("false"), "dart-json {0 1 0}; fail a | no"},
		"a very late error":    {start + passes.String() + fault + done("false"), "dart-json {300 0 0}; error test 1 | no"},
		"a long line":          {start + printed(strings.Repeat("word ", pipeline.PieceSize)) + result(1, "success") + done("true"), "dart-json {1 0 0}"},
		"other lines":          {start + "WARN low disk\n" + result(1, "success") + done("true"), "dart-json+logs {1 0 0}; warn WARN low disk"},
		"stopped":              {start + fault + done("null"), "dart-json {0 1 0} cut off; fail a | no"},
		"a Flutter exception": {
			start + printed(`══╡ EXCEPTION CAUGHT BY FLUTTER TEST FRAMEWORK ╞══\nno button\nWhen the exception was thrown, this was the stack:\n#4 f (file:///a.dart:3:5)`) +
				`{"testID":1,"error":"Test failed. See exception logs above.","type":"error"}` + "\n" + result(1, "error") + done("false"),
			"dart-json {0 1 0}; fail a | no button | #4 f (file:///a.dart:3:5)",
		},
	})
}
