package runners

func rustLayouts() []Layout {
	const built = "    Finished `test` profile [unoptimized + debuginfo] target(s) in 0.01s\n"
	return []Layout{
		// A test binary without the standard harness may print nothing.
		{Name: "cargo-test", Ending: `^test result: |^ +Running `, opening: built, startSuite: libtestStart, test: libtestTest, endSuite: libtestEnd},
		{
			Name: "cargo-test/nextest", Ending: `^ +Summary \[`, test: nextestTest, end: nextestEnd,
			opening: built + "────────────\n    Starting 1000 tests across 12 binaries\n",
		},
	}
}

func rustPanic(p *Printer, indent string, s Suite, t Test) {
	p.printf("\n%sthread 'tests::%s' (%d) panicked at %s/src/lib.rs:%d:9:\n%[1]s%[6]s\n", indent, t.identifier(), p.random.IntN(9000), s.Name, t.Line, t.Message)
}

func libtestStart(p *Printer, s Suite) {
	p.printf("     Running unittests src/lib.rs (target/debug/deps/%s-%016x)\n\nrunning %d tests\n", s.Name, p.random.Uint64(), len(s.Tests))
}

func libtestTest(p *Printer, _ Suite, t Test) {
	p.printf("test tests::%s ... %s\n", t.identifier(), t.word("ok", "FAILED", "ignored"))
}

func libtestEnd(p *Printer, s Suite) {
	totals := s.Totals()
	if totals.Failed > 0 {
		p.printf("\nfailures:\n")
		for _, f := range p.failuresOf(s) {
			p.printf("\n---- tests::%s stdout ----\n", f.identifier())
			p.output("", f.Test)
			rustPanic(p, "", s, f.Test)
		}
		p.printf("\n\nfailures:\n")
		for _, f := range p.failuresOf(s) {
			p.printf("    tests::%s\n", f.identifier())
		}
	}
	p.printf("\ntest result: %s. %d passed; %d failed; %d ignored; 0 measured; 0 filtered out; finished in 0.00s\n\n",
		totals.word("ok", "FAILED"), totals.Passed, totals.Failed, totals.Skipped)
}

func nextestTest(p *Printer, s Suite, t Test) {
	if t.Result == Skipped {
		p.printf("        SKIP [         ] (───) %s tests::%s\n", s.Name, t.identifier())
		return
	}
	p.printf("        %s [   0.%03ds] (%d/1000) %s tests::%s\n", t.word("PASS", "FAIL", ""), p.millis(), p.tests.all(), s.Name, t.identifier())
	if t.Result == Failed {
		p.printf("  stdout ───\n\n    running 1 test\n")
		p.output("    ", t)
		p.printf("    test tests::%s ... FAILED\n\n  stderr ───\n", t.identifier())
		rustPanic(p, "    ", s, t)
		p.printf("\n")
	}
}

func nextestEnd(p *Printer) {
	p.printf("────────────\n     Summary [   0.%03ds] %d tests run: %d passed, %s%d skipped\n",
		p.millis(), p.tests.Passed+p.tests.Failed, p.tests.Passed, p.tests.list("", "%d failed, ", "", ""), p.tests.Skipped)
	for _, f := range p.failures {
		p.printf("        FAIL [   0.012s] (1/1000) %s tests::%s\n", f.suite.Name, f.identifier())
	}
	p.printf("%s", p.tests.word("", "error: test run failed\n"))
}
