package inputs

func jsInputs() []Input {
	return []Input{
		{"jest", jestVerbose}, {"jest/console", jestConsole}, {"vitest", vitestVerbose}, {"vitest/console", vitestConsole},
		{"mocha", mochaSpec}, {"node-test", nodeSpec}, {"node-test/tap", nodeTAP},
		{"tsc", tscPlain}, {"eslint", eslintStylish}, {"npm", npmInstalls},
	}
}

const (
	testsPerFile = 40
	// failureOdds is how many tests there are to each failure.
	failureOdds = 2000
)

func (p *page) testTitle() string {
	return p.pick("adds ", "rejects ", "rounds ", "lists ") + "the " + p.noun() + " of a " + p.noun() + " " + p.word()
}

func (p *page) jestFailure(file int, name string) {
	p.printf("  ● %s\n\n    expect(received).toBe(expected) // Object.is equality\n\n    Expected: %d\n    Received: %d\n\n", name, file, p.IntN(100))
	p.printf("    > 9 |   expect(total(cart)).toBe(%d);\n        |                       ^\n\n      at Object.toBe (src/p%[1]d.test.js:9:23)\n\n", file)
}

func (p *page) jestSummary(files, passed, failed int) {
	p.printf("\nTest Suites: %d failed, %d passed, %d total\n", failed, files-failed, files)
	p.printf("Tests:       %d failed, %d passed, %d total\nTime:        9 s\nRan all test suites.\n", failed, passed, passed+failed)
}

func jestVerbose(p *page) {
	files, failed := 0, 0
	for ; p.more(); files++ {
		fails, status := p.oneIn(failureOdds/testsPerFile), "PASS"
		if fails {
			status = "FAIL"
		}
		p.printf("%s src/p%d.test.js\n  shop\n", status, files)
		for range testsPerFile {
			p.printf("    ✓ %s (%d ms)\n", p.testTitle(), p.IntN(50))
		}
		if fails {
			failed++
			p.printf("    ✕ totals (2 ms)\n\n")
			p.jestFailure(files, "shop › totals")
		}
	}
	p.jestSummary(files, files*testsPerFile, failed)
}

func jestConsole(p *page) {
	files := 1
	p.printf("FAIL src/p0.test.js\n")
	for p.jestFailure(0, "totals"); p.more(); files++ {
		p.printf("PASS src/p%d.test.js\n  ● Console\n\n", files)
		for range testsPerFile {
			p.printf("    console.log\n      saved %s %s\n\n      at log (src/%s.js:%d:11)\n\n", p.noun(), p.word(), p.noun(), p.IntN(200))
		}
	}
	p.jestSummary(files, files*testsPerFile, 1)
}

func (p *page) vitestEnd(files, passed int, failedFiles []int) {
	failed := len(failedFiles)
	p.printf("\n⎯⎯⎯⎯⎯⎯⎯ Failed Tests %d ⎯⎯⎯⎯⎯⎯⎯\n\n", failed)
	for i, file := range failedFiles {
		p.printf(" FAIL  src/p%d.test.ts > totals\nAssertionError: expected 3 to be %[1]d\n ❯ src/p%[1]d.test.ts:9:23\n\n⎯⎯⎯⎯⎯⎯[%d/%d]⎯\n\n", file, i+1, failed)
	}
	p.printf(" Test Files  %d failed | %d passed (%d)\n", failed, files-failed, files)
	p.printf("      Tests  %d failed | %d passed (%d)\n   Duration  9s\n", failed, passed, passed+failed)
}

func vitestVerbose(p *page) {
	var failed []int
	files := 0
	for p.printf(" RUN  v3.2.4 /home/dev/shop\n\n"); p.more(); files++ {
		for range testsPerFile {
			p.printf(" ✓ src/p%d.test.ts > shop > %s %dms\n", files, p.testTitle(), p.IntN(50))
		}
		if files%(failureOdds/testsPerFile) == 0 {
			failed = append(failed, files)
			p.printf(" × src/p%d.test.ts > totals 2ms\n   → expected 3 to be %[1]d\n", files)
		}
	}
	p.vitestEnd(files, files*testsPerFile, failed)
}

func vitestConsole(p *page) {
	files := 1
	for p.printf(" RUN  v3.2.4 /home/dev/shop\n\n ❯ src/p0.test.ts (1 test | 1 failed) 9ms\n"); p.more(); files++ {
		for range testsPerFile {
			p.printf("stdout | src/p%d.test.ts > %s\nsaved %s %s\n\n", files, p.testTitle(), p.noun(), p.word())
		}
		p.printf(" ✓ src/p%d.test.ts (%d tests) 9ms\n", files, testsPerFile)
	}
	p.vitestEnd(files, (files-1)*testsPerFile, []int{0})
}

func mochaSpec(p *page) {
	passed, failed := 0, 0
	for p.printf("\n"); p.more(); passed += testsPerFile {
		p.printf("\n  %s\n    #%s()\n", p.noun(), p.word())
		for range testsPerFile {
			p.printf("      ✔ %s\n", p.testTitle())
		}
		if passed%failureOdds == 0 {
			failed++
			p.printf("      %d) totals %[1]d\n", failed)
		}
	}
	p.printf("\n\n  %d passing (9s)\n  %d failing\n", passed, failed)
	for n := 1; n <= failed; n++ {
		p.printf("\n  %d) shop\n       totals %[1]d:\n     AssertionError: expected 3 to equal %[1]d\n      at Context.<anonymous> (test/shop.js:9:23)\n", n)
	}
}

func (p *page) nodeSummary(mark string, passed, failed int) {
	p.printf("%s tests %d\n%[1]s pass %[3]d\n%[1]s fail %[4]d\n%[1]s duration_ms 9.5\n", mark, passed+failed, passed, failed)
}

func nodeSpec(p *page) {
	passed, failed := 0, 0
	for ; p.more(); passed += testsPerFile {
		suite, mark := p.word(), "✔"
		p.printf("▶ %s\n", suite)
		for range testsPerFile {
			p.printf("  ✔ %s (0.%06dms)\n", p.testTitle(), p.IntN(1e6))
		}
		if passed%failureOdds == 0 {
			failed = failed + 1
			mark = "✖"
			p.printf("  ✖ totals (1.250031ms)\n    Error: got %d\n        at total (/home/dev/shop/cart.js:9:23)\n\n", failed)
		}
		p.printf("%s %s (9.%06dms)\n", mark, suite, p.IntN(1e6))
	}
	p.nodeSummary("ℹ", passed, failed)
}

func nodeTAP(p *page) {
	tests, failed := 0, 0
	for p.printf("TAP version 13\n"); p.more(); {
		title, verdict, problem := p.testTitle(), "ok", ""
		tests++
		if tests%failureOdds == 1 {
			failed = failed + 1
			verdict = "not ok"
			problem = "  error: 'no total'\n  stack: |-\n    total (/home/dev/shop/cart.js:9:23)\n"
		}
		p.printf("# Subtest: %s\n%s %d - %[1]s\n  ---\n  duration_ms: 0.%06[4]d\n  type: 'test'\n%s  ...\n", title, verdict, tests, p.IntN(1e6), problem)
	}
	p.printf("1..%d\n", tests)
	p.nodeSummary("#", tests-failed, failed)
}

func tscPlain(p *page) {
	for file := 0; p.more(); file++ {
		for line := 1; line < 200; line += 1 + p.IntN(40) {
			p.printf("src/%s/p%d.ts(%d,%d): error ", p.noun(), file, line, 1+p.IntN(60))
			if p.oneIn(3) {
				p.printf("TS2322: Type '%s' is not assignable to type '%s'.\n  Types of property 'id' are incompatible.\n", p.noun(), p.noun())
			} else {
				p.printf("TS7006: Parameter '%s' implicitly has an 'any' type.\n", p.noun())
			}
		}
	}
}

func eslintStylish(p *page) {
	errors, warnings := 0, 0
	for file := 0; p.more(); file++ {
		p.printf("\n/home/dev/shop/src/%s/p%d.js\n", p.noun(), file)
		for line := 1; line < 200; line += 1 + p.IntN(40) {
			p.printf("  %3d:%-2d  ", line, 1+p.IntN(60))
			if p.oneIn(3) {
				warnings++
				p.printf("warning  %-50s  no-console\n", "Unexpected console statement")
			} else {
				errors++
				p.printf("error    %-50s  no-unused-vars\n", "'"+p.noun()+"' is assigned a value but never used")
			}
		}
	}
	p.printf("\n✖ %d problems (%d errors, %d warnings)\n", errors+warnings, errors, warnings)
}

func npmInstalls(p *page) {
	for p.more() {
		for range 1 + p.IntN(20) {
			p.printf("npm warn deprecated %s-%s@%d.%d.0: %s\n", p.noun(), p.noun(), p.IntN(9), p.IntN(30),
				p.pick("This package is no longer supported.", "Please upgrade to version 7 or higher."))
		}
		if !p.oneIn(20) {
			p.printf("\nadded %d packages, and audited %d packages in %ds\n\nfound 0 vulnerabilities\n", p.IntN(900), p.IntN(900), p.IntN(60))
			continue
		}
		p.printf("npm error code ETARGET\nnpm error notarget No matching version found for %s@%d.\n", p.noun(), p.IntN(9))
		p.printf("npm error A complete log of this run can be found in: /home/dev/.npm/_logs/%s-debug-0.log\n", p.word())
	}
}
