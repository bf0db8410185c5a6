package runners

import "html"

func junit() Layout {
	return Layout{
		Name: "junit", Ending: `^</testsuites>`, opening: "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n",
		startSuite: junitSuite, test: junitTest,
		endSuite: func(p *Printer, _ Suite) { p.printf("  </testsuite>\n") },
		end:      func(p *Printer) { p.printf("</testsuites>\n") },
	}
}

func junitSuite(p *Printer, s Suite) {
	totals := s.Totals()
	p.printf(`  <testsuite name="com.example.%s" tests="%d" failures="%d" errors="0" skipped="%d">`+"\n", s.Class(), totals.all(), totals.Failed, totals.Skipped)
}

func junitTest(p *Printer, s Suite, t Test) {
	p.printf(`    <testcase name="%s" classname="com.example.%s" time="0.%03d"`, t.identifier(), s.Class(), p.millis())
	if t.Result == Passed && len(t.Output) == 0 {
		p.printf("/>\n")
		return
	}
	p.printf(">\n%s", t.word("", "", "      <skipped/>\n"))
	if t.Result == Failed {
		p.printf(`      <failure message="%s" type="java.lang.AssertionError"><![CDATA[`, html.EscapeString(t.Message))
		javaTrace(p, "", "\t", s, t)
		p.printf("]]></failure>\n")
	}
	if len(t.Output) > 0 {
		p.printf("      <system-out><![CDATA[")
		p.output("", t)
		p.printf("]]></system-out>\n")
	}
	p.printf("    </testcase>\n")
}
