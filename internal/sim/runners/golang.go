package runners

import (
	"cmp"
	"fmt"
	"strings"
)

func goLayouts() []Layout {
	const packageLine = `^(ok  |FAIL)\t`
	return []Layout{
		// A test binary that is run by hand ends at PASS or FAIL.
		{Name: "gotest", Ending: packageLine + `|^(PASS|FAIL)\n`, test: goVerboseTest, endSuite: goVerboseEnd},
		// What a test prints before its result could be the next command's.
		{Name: "gotest/plain", Ending: `^[^- ]`, OnlyFailures: true, test: goPlainTest, endSuite: goPlainEnd},
		{
			Name: "gotest-json", Ending: `"Action":"(pass|fail)","Package":"[^"]*","Elapsed"`,
			startSuite: func(p *Printer, s Suite) { p.GoEvent("start", s.Name, "") },
			test:       goJSONTest, endSuite: goJSONEnd,
		},
	}
}

// GoPackage returns the import path of a suite.
func GoPackage(suite string) string { return "example.com/shop/" + suite }

// goLog returns a test's lines. It logs its first line of output, and prints the others.
func goLog(s Suite, t Test) (lines []string) {
	file := cmp.Or(s.GoFile, s.Name+"_test.go")
	for i, line := range t.Output {
		if i == 0 && !s.GoPrintsAll {
			line = fmt.Sprintf("    %s:1: %s", file, line)
		}
		lines = append(lines, line+"\n")
	}
	if t.Result == Failed {
		lines = append(lines, fmt.Sprintf("    %s:%d: %s\n", file, t.Line, t.Message))
	}
	return lines
}

func goResult(p *Printer, t Test) string {
	return fmt.Sprintf("--- %s: Test%s (0.0%ds)\n", t.word("PASS", "FAIL", "SKIP"), t.identifier(), p.random.IntN(10))
}

func goVerboseLines(p *Printer, s Suite, t Test) []string {
	lines := append([]string{"=== RUN   Test" + t.identifier() + "\n"}, goLog(s, t)...)
	return append(lines, goResult(p, t))
}

func goPackageLine(p *Printer, s Suite) string {
	return fmt.Sprintf("%s\t%s\t0.%03ds\n", s.Totals().word("ok  ", "FAIL"), GoPackage(s.Name), p.millis())
}

func goVerboseTest(p *Printer, s Suite, t Test) {
	p.printf("%s", strings.Join(goVerboseLines(p, s, t), ""))
}

func goVerboseEnd(p *Printer, s Suite) {
	p.printf("%s\n%s", s.Totals().word("PASS", "FAIL"), goPackageLine(p, s))
}

// goPlainTest shows what a failed test printed at once, and what it logged after its result.
func goPlainTest(p *Printer, s Suite, t Test) {
	if t.Result != Failed {
		return
	}
	var logged []string
	for _, line := range goLog(s, t) {
		if strings.HasPrefix(line, " ") {
			logged = append(logged, line)
		} else {
			p.printf("%s", line)
		}
	}
	p.printf("%s%s", goResult(p, t), strings.Join(logged, ""))
}

func goPlainEnd(p *Printer, s Suite) {
	p.printf("%s%s", s.Totals().word("", "FAIL\n"), goPackageLine(p, s))
}

// GoEvent prints an event of go test -json. Each of its further fields starts with a comma.
func (p *Printer) GoEvent(action, suite, fields string) {
	p.printf(`{"Time":"2026-05-04T10:00:%02d.%03d456789Z","Action":"%s","Package":"%s"%s}`+"\n",
		p.random.IntN(60), p.millis(), action, GoPackage(suite), fields)
}

func goJSONTest(p *Printer, s Suite, t Test) {
	test := `,"Test":"Test` + t.identifier() + `"`
	p.GoEvent("run", s.Name, test)
	for _, line := range goVerboseLines(p, s, t) {
		p.GoEvent("output", s.Name, fmt.Sprintf(`%s,"Output":%q`, test, line))
	}
	p.GoEvent(t.word("pass", "fail", "skip"), s.Name, test+`,"Elapsed":0`)
}

func goJSONEnd(p *Printer, s Suite) {
	totals := s.Totals()
	for _, line := range []string{totals.word("PASS\n", "FAIL\n"), goPackageLine(p, s)} {
		p.GoEvent("output", s.Name, fmt.Sprintf(`,"Output":%q`, line))
	}
	p.GoEvent(totals.word("pass", "fail"), s.Name, `,"Elapsed":0.1`)
}
