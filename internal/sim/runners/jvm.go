package runners

import "fmt"

func jvmLayouts() []Layout {
	return []Layout{
		{
			Name: "maven", Ending: `^\[INFO\] BUILD `, opening: "[INFO] Scanning for projects...\n",
			startSuite: mavenStart, endSuite: mavenResults, end: mavenEnd,
			test: func(p *Printer, _ Suite, t Test) { p.output("", t) },
		},
		{Name: "gradle", Ending: `^BUILD `, startSuite: gradleStart, test: gradleTest, endSuite: gradleResults, end: gradleEnd},
	}
}

func javaTrace(p *Printer, indent, frameIndent string, s Suite, t Test) {
	p.printf("%sjava.lang.AssertionError: %s\n%sat org.junit.Assert.fail(Assert.java:89)\n", indent, t.Message, frameIndent)
	p.printf("%sat com.example.%s.%s(%[2]s.java:%[4]d)\n\n", frameIndent, s.Class(), t.identifier(), t.Line)
}

// MavenModule returns the lines from a module's start to its compiler's.
func MavenModule(name string) string {
	return fmt.Sprintf("[INFO] \n[INFO] -------------------------< com.example:%s >-------------------------\n"+
		"[INFO] --- maven-compiler-plugin:3.10.1:compile (default-compile) @ %[1]s ---\n", name)
}

// mavenStart makes each suite a module with one class of tests.
func mavenStart(p *Printer, s Suite) {
	p.printf("%s[INFO] --- maven-surefire-plugin:2.22.3:test (default-test) @ %s ---\n", MavenModule(s.Name), s.Name)
	p.printf("[INFO]  T E S T S\n[INFO] Running com.example.%s\n", s.Class())
}

func mavenResults(p *Printer, s Suite) {
	totals := s.Totals()
	counts := fmt.Sprintf("[%s] Tests run: %d, Failures: %d, Errors: 0, Skipped: %d", totals.word("INFO", "ERROR"), totals.all(), totals.Failed, totals.Skipped)
	p.printf("%s, Time elapsed: 0.%03d s%s - in com.example.%s\n", counts, p.millis(), totals.word("", " <<< FAILURE!"), s.Class())
	for _, f := range p.failuresOf(s) {
		p.printf("[ERROR] %s(com.example.%s)  Time elapsed: 0.%03d s  <<< FAILURE!\n", f.identifier(), s.Class(), p.millis())
		javaTrace(p, "", "\t", s, f.Test)
	}
	p.printf("[INFO] \n[INFO] Results:\n[INFO] \n%s", totals.word("", "[ERROR] Failures: \n"))
	for _, f := range p.failuresOf(s) {
		p.printf("[ERROR]   %s.%s:%d %s\n", s.Class(), f.identifier(), f.Line, f.Message)
	}
	p.printf("[INFO] \n%s\n", counts)
}

func mavenEnd(p *Printer) {
	p.printf("[INFO] BUILD %s\n[INFO] Total time:  1.%03d s\n", p.tests.word("SUCCESS", "FAILURE"), p.millis())
}

// gradleStart makes each suite a project with one class of tests.
func gradleStart(p *Printer, s Suite) {
	p.printf("> Task :%s:compileJava\n> Task :%[1]s:processResources NO-SOURCE\n\n> Task :%[1]s:test\n\n", s.Name)
}

func gradleTest(p *Printer, s Suite, t Test) {
	name := s.Class() + " > " + t.identifier() + "()"
	if len(t.Output) > 0 {
		p.printf("%s STANDARD_OUT\n", name)
		p.output("    ", t)
		p.printf("\n")
	}
	p.printf("%s %s\n", name, t.word("PASSED\n", "FAILED", "SKIPPED\n"))
	if t.Result == Failed {
		javaTrace(p, "    ", "        ", s, t)
	}
}

func gradleResults(p *Printer, s Suite) {
	if totals := s.Totals(); totals.Failed > 0 {
		p.printf("%d tests completed, %s\n\n> Task :%s:test FAILED\n", totals.all(), totals.list(", ", "%d failed", "", "%d skipped"), s.Name)
	}
}

func gradleEnd(p *Printer) {
	if len(p.failures) > 0 {
		p.printf("\nFAILURE: Build failed with an exception.\n\n* What went wrong:\nExecution failed for task ':%s:test'.\n", p.failures[0].suite.Name)
		p.printf("> There were failing tests. See the report at: file:///home/dev/shop/build/reports/tests/test/index.html\n")
	}
	p.printf("\nBUILD %s in 3s\n3 actionable tasks: 3 executed\n", p.tests.word("SUCCESSFUL", "FAILED"))
}
