package runners

import (
	"fmt"
	"html"
	"slices"
	"strings"
)

const xmlDeclaration = `<?xml version="1.0" encoding="utf-8"?>` + "\n"

func reportLayouts() []Layout {
	return []Layout{
		{
			Name: "trx", Ending: `^</TestRun>`, test: trxResult, end: trxEnd,
			opening: xmlDeclaration + `<TestRun name="@build" xmlns="http://microsoft.com/schemas/VisualStudio/TeamTest/2010">` + "\n  <Results>\n",
		},
		{Name: "nunit-xml", Ending: `^</test-run>`, opening: xmlDeclaration, endSuite: (*Printer).hold, end: nunitReport},
		{Name: "mocha-json", Ending: `^}`, endSuite: (*Printer).hold, end: mochaReport},
		{Name: "rspec-json", Ending: `"summary_line"`, opening: `{"version":"3.12.0","examples":[`, test: rspecExample, end: rspecSummary},
		{
			Name: "dart-json", Ending: `"type":"done"`, startSuite: dartSuite, test: dartTest, end: dartEnd,
			opening: `{"protocolVersion":"0.1.1","runnerVersion":"1.25.8","pid":41,"type":"start","time":0}` + "\n",
		},
	}
}

// hold keeps a suite until the end, when the totals are known.
func (p *Printer) hold(s Suite) {
	s.Tests = slices.Clone(s.Tests)
	p.held = append(p.held, s)
}

func csharpFrame(s Suite, t Test) string {
	return fmt.Sprintf("   at Shop.%s.%s() in /app/%s.cs:line %d", s.Class(), t.identifier(), s.Class(), t.Line)
}

func trxResult(p *Printer, s Suite, t Test) {
	p.printf(`    <UnitTestResult testName="Shop.%s.%s" duration="00:00:00.%03d0000" outcome="%s"`,
		s.Class(), t.identifier(), p.millis(), t.word("Passed", "Failed", "NotExecuted"))
	if t.Result != Failed && len(t.Output) == 0 {
		p.printf(" />\n")
		return
	}
	p.printf(">\n      <Output>\n")
	if len(t.Output) > 0 {
		p.printf("        <StdOut>%s</StdOut>\n", html.EscapeString(strings.Join(t.Output, "\n")))
	}
	if t.Result == Failed {
		p.printf("        <ErrorInfo>\n          <Message>%s</Message>\n", html.EscapeString(t.Message))
		p.printf("          <StackTrace>%s</StackTrace>\n        </ErrorInfo>\n", csharpFrame(s, t))
	}
	p.printf("      </Output>\n    </UnitTestResult>\n")
}

func trxEnd(p *Printer) {
	p.printf("  </Results>\n  <ResultSummary outcome=%q>\n", p.tests.word("Completed", "Failed"))
	p.printf(`    <Counters total="%d" executed="%d" passed="%d" failed="%d" error="0" />`+"\n",
		p.tests.all(), p.tests.Passed+p.tests.Failed, p.tests.Passed, p.tests.Failed)
	p.printf("  </ResultSummary>\n</TestRun>\n")
}

func nunitCounts(t Totals) string {
	return fmt.Sprintf(`result="%s" total="%d" passed="%d" failed="%d" inconclusive="0" skipped="%d"`,
		t.word("Passed", "Failed"), t.all(), t.Passed, t.Failed, t.Skipped)
}

func nunitReport(p *Printer) {
	p.printf("<test-run id=\"0\" %s>\n", nunitCounts(p.tests))
	for _, s := range p.held {
		totals := s.Totals()
		p.printf("  <test-suite type=\"TestFixture\" name=%q %s%s>\n", s.Class(), nunitCounts(totals), totals.word("", ` site="Child"`))
		p.printf("%s", totals.word("", "    <failure><message><![CDATA[One or more child tests had errors]]></message></failure>\n"))
		for _, t := range s.Tests {
			nunitCase(p, s, t)
		}
		p.printf("  </test-suite>\n")
	}
	p.printf("</test-run>\n")
}

func nunitCase(p *Printer, s Suite, t Test) {
	p.printf(`    <test-case name="%[1]s" fullname="Shop.%[2]s.%[1]s" classname="Shop.%[2]s" result="%[3]s"`,
		t.identifier(), s.Class(), t.word("Passed", "Failed", "Skipped"))
	if t.Result == Passed && len(t.Output) == 0 {
		p.printf(" />\n")
		return
	}
	p.printf(">\n%s", t.word("", "", "      <reason><message><![CDATA[not today]]></message></reason>\n"))
	if t.Result == Failed {
		p.printf("      <failure><message><![CDATA[  %s\n]]></message>\n", t.Message)
		p.printf("      <stack-trace><![CDATA[%s\n]]></stack-trace></failure>\n", csharpFrame(s, t))
	}
	if len(t.Output) > 0 {
		p.printf("      <output><![CDATA[")
		p.output("", t)
		p.printf("]]></output>\n")
	}
	p.printf("    </test-case>\n")
}

func mochaReport(p *Printer) {
	p.printf("{\n  \"stats\": {\n    \"suites\": %d,\n    \"tests\": %d,\n", p.suites.all(), p.tests.all())
	p.printf("    \"passes\": %d,\n    \"pending\": %d,\n    \"failures\": %d,\n", p.tests.Passed, p.tests.Skipped, p.tests.Failed)
	p.printf("    \"duration\": %d\n  }", p.millis())
	mochaList(p, "tests", Passed, Failed, Skipped)
	mochaList(p, "pending", Skipped)
	mochaList(p, "failures", Failed)
	mochaList(p, "passes", Passed)
	p.printf("\n}\n")
}

// mochaList prints the tests that have one of the results.
func mochaList(p *Printer, key string, results ...Result) {
	p.printf(",\n  %q: [", key)
	separator, closing := "\n", "]"
	for _, s := range p.held {
		for _, t := range s.Tests {
			if slices.Contains(results, t.Result) {
				p.printf("%s", separator)
				mochaEntry(p, s, t)
				separator = ",\n"
				closing = "\n  ]"
			}
		}
	}
	p.printf("%s", closing)
}

func mochaEntry(p *Printer, s Suite, t Test) {
	p.printf("    {\n      \"title\": %q,\n      \"fullTitle\": %q,\n", t.Name, s.Name+" "+t.Name)
	p.printf("      \"file\": \"/app/%s\",\n      \"currentRetry\": 0,\n      \"err\": {", jsFile(s))
	if t.Result == Failed {
		stack := fmt.Sprintf("Error: %s\n    at Context.<anonymous> (%s:%d:12)", t.Message, jsFile(s), t.Line)
		p.printf("\n        \"stack\": %q,\n        \"message\": %q\n      ", stack, t.Message)
	}
	p.printf("}\n    }")
}

func rspecExample(p *Printer, s Suite, t Test) {
	if p.tests.all() > 1 {
		p.printf(",")
	}
	file := "spec/" + s.Name + "_spec.rb"
	p.printf(`{"id":"./%s[1:%d]","description":%q,"full_description":%q,`, file, p.tests.all(), t.Name, s.Name+" "+t.Name)
	p.printf(`"status":%q,"file_path":"./%s","line_number":3,"pending_message":%s`,
		t.word("passed", "failed", "pending"), file, t.word("null", "null", `"No reason given"`))
	if t.Result == Failed {
		p.printf(`,"exception":{"class":"RSpec::Expectations::ExpectationNotMetError","message":%q,"backtrace":[`, t.Message)
		p.printf(`"/usr/lib/ruby/gems/rspec-support-3.12.0/lib/rspec/support.rb:111:in 'notify_failure'","/app/%s:%d:in 'block'"]}`, file, t.Line)
	}
	p.printf("}")
}

func rspecSummary(p *Printer) {
	p.printf(`],"summary":{"duration":0.%03d,"example_count":%d,"failure_count":%d,"pending_count":%d,"errors_outside_of_examples_count":0},`,
		p.millis(), p.tests.all(), p.tests.Failed, p.tests.Skipped)
	p.printf(`"summary_line":"%d examples, %d failures%s"}`+"\n", p.tests.all(), p.tests.Failed, p.tests.list("", "", "", ", %d pending"))
}

func dartFile(s Suite) string { return "test/" + s.Name + "_test.dart" }

func dartEvent(p *Printer, kind, fields string) {
	p.printf(`{%s,"type":%q,"time":%d}`+"\n", fields, kind, p.tests.all())
}

// dartStart starts a test and returns the field that names it. The hidden test that loads a suite has an ID too.
func dartStart(p *Printer, name string) string {
	id := 1 + p.suites.all() + p.tests.all()
	dartEvent(p, "testStart", fmt.Sprintf(`"test":{"id":%d,"name":%q,"suiteID":%d,"groupIDs":[]}`, id, name, p.suites.all()))
	return fmt.Sprintf(`"testID":%d`, id)
}

func dartSuite(p *Printer, s Suite) {
	dartEvent(p, "suite", fmt.Sprintf(`"suite":{"id":%d,"platform":"vm","path":%q}`, p.suites.all(), dartFile(s)))
	id := dartStart(p, "loading "+dartFile(s))
	dartEvent(p, "testDone", id+`,"result":"success","skipped":false,"hidden":true`)
}

func dartTest(p *Printer, s Suite, t Test) {
	id := dartStart(p, s.Name+" "+t.Name)
	for _, line := range t.Output {
		dartEvent(p, "print", fmt.Sprintf(`%s,"messageType":"print","message":%q`, id, line))
	}
	if t.Result == Failed {
		stack := fmt.Sprintf("package:matcher  expect\n%s %d:5  main.<fn>\n", dartFile(s), t.Line)
		dartEvent(p, "error", fmt.Sprintf(`%s,"error":%q,"stackTrace":%q,"isFailure":true`, id, t.Message, stack))
	}
	dartEvent(p, "testDone", fmt.Sprintf(`%s,"result":%q,"skipped":%t,"hidden":false`, id, t.word("success", "failure", "success"), t.Result == Skipped))
}

func dartEnd(p *Printer) { dartEvent(p, "done", `"success":`+p.tests.word("true", "false")) }
