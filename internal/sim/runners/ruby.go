package runners

import "fmt"

func rspec() Layout {
	return Layout{
		Name: "rspec", Ending: `^\d+ examples, `, test: rspecTest, end: rspecEnd,
		startSuite: func(p *Printer, s Suite) { p.printf("\n%s\n", s.Name) },
	}
}

func rspecTest(p *Printer, _ Suite, t Test) {
	p.output("", t)
	p.printf("  %s%s\n", t.Name, t.word("", fmt.Sprintf(" (FAILED - %d)", len(p.failures)), " (PENDING: Temporarily skipped with xit)"))
}

func rspecEnd(p *Printer) {
	if len(p.skips) > 0 {
		p.printf("\nPending: (Failures listed here are expected and do not affect your suite's status)\n")
	}
	for i, s := range p.skips {
		p.printf("\n  %d) %s %s\n     # Temporarily skipped with xit\n     # ./spec/%[2]s_spec.rb:1\n", i+1, s.suite.Name, s.Name)
	}
	p.printf("%s", p.tests.word("", "\nFailures:\n"))
	for i, f := range p.failures {
		p.printf("\n  %d) %s %s\n     Failure/Error: expect(cart).to be_valid\n       %s\n", i+1, f.suite.Name, f.Name, f.Message)
		p.printf("     # ./spec/%s_spec.rb:%d:in `block (2 levels) in <top (required)>'\n", f.suite.Name, f.Line)
	}
	p.printf("\nFinished in 0.%03d seconds (files took 0.5 seconds to load)\n", p.millis())
	p.printf("%d examples, %d failures%s\n\n", p.tests.all(), p.tests.Failed, p.tests.list("", "", "", ", %d pending"))
	p.printf("%s", p.tests.word("", "Failed examples:\n\n"))
	for _, f := range p.failures {
		p.printf("rspec ./spec/%s_spec.rb:%d # %[1]s %[3]s\n", f.suite.Name, f.Line-1, f.Name)
	}
}
