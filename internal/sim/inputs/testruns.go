package inputs

import (
	"fmt"
	"strings"

	"github.com/pith/pith/internal/sim/runners"
)

// failureOdds is how many tests there are to one that fails.
const failureOdds = 2000

// A testRun is a large run in which few tests fail.
type testRun struct {
	layout    string
	suiteSize int
	// name draws the name of a suite's nth test.
	name func(p *page, n int) string
	// output draws what a test prints. Without it, tests are silent.
	output func(p *page) []string
}

func testInputs() []Input {
	const testsPerPackage, testsPerFile = 500, 40
	numbered := func(layout string, output func(*page) []string) func(*page) {
		return testRun{layout, testsPerPackage, numberedName, output}.write
	}
	titled := func(layout string, output func(*page) []string) func(*page) {
		return testRun{layout, testsPerFile, sentenceName, output}.write
	}
	return []Input{
		{"gotest", numbered("gotest", nil)},
		{"gotest-json", numbered("gotest-json", nil)},
		{"pytest", numbered("pytest", nil)},
		{"pytest/failures", pytestFailures},
		{"unittest", numbered("unittest", nil)},
		{"rspec", titled("rspec", nil)},
		{"phpunit", titled("phpunit/testdox", nil)},
		{"cargo-test", numbered("cargo-test", nil)},
		{"cargo-test/nextest", numbered("cargo-test/nextest", nil)},
		{"jest", titled("jest", nil)},
		{"jest/console", titled("jest/default", consoleLine)},
		{"vitest", titled("vitest", nil)},
		{"vitest/console", titled("vitest/default", consoleLine)},
		{"mocha", titled("mocha", nil)},
		{"node-test", titled("node-test", nil)},
		{"node-test/tap", titled("node-test/tap", nil)},
		{"maven", numbered("maven", javaLog)},
		{"gradle", numbered("gradle", javaLog)},
		{"jvm-threads", threadDump},
		{"ctest", numbered("ctest", nil)},
		{"gtest", numbered("gtest", nil)},
		{"junit", numbered("junit", javaLog)},
		{"gotestsum", numbered("gotestsum/testname", nil)},
		{"prove", numbered("prove", nil)},
		{"minitest", numbered("minitest/verbose", nil)},
		{"dotnet-test", numbered("dotnet-test", nil)},
		{"testing-platform", numbered("testing-platform", nil)},
		{"xctest", numbered("xctest", nil)},
		{"trx", numbered("trx", nil)},
		{"ginkgo", titled("ginkgo", nil)},
		{"playwright", titled("playwright/list", nil)},
		{"bun-test", titled("bun-test", nil)},
		{"deno-test", titled("deno-test", nil)},
		{"ava", titled("ava", nil)},
		{"swift-testing", titled("swift-testing", nil)},
		{"exunit", titled("exunit", nil)},
		{"sbt", titled("sbt/scalatest", nil)},
		{"rspec-json", titled("rspec-json", nil)},
		{"dart-json", titled("dart-json", nil)},
	}
}

func (r testRun) write(p *page) {
	// A guess at the size of a test's lines keeps the last suite from running far over the page.
	const bytesPerTest = 400
	printer := runners.Named(r.layout).Start(p, p.Rand)
	for n := 0; p.more(); n++ {
		suite := runners.Suite{Name: fmt.Sprint("p", n)}
		for i := range min(r.suiteSize, 1+p.left/bytesPerTest) {
			suite.Tests = append(suite.Tests, r.drawTest(p, i))
		}
		printer.Suite(suite)
	}
	printer.End()
}

func (r testRun) drawTest(p *page, n int) runners.Test {
	test := runners.Test{Name: r.name(p, n)}
	if r.output != nil {
		test.Output = r.output(p)
	}
	if p.oneIn(failureOdds) {
		test.Result = runners.Failed
		test.Message = fmt.Sprintf("got %d, want %d", p.IntN(100), n)
		test.Line = 100 + p.IntN(900)
	}
	return test
}

func numberedName(p *page, n int) string { return fmt.Sprint(p.noun(), " ", n) }

func sentenceName(p *page, _ int) string {
	return p.pick("adds ", "rejects ", "rounds ", "lists ") + "the " + p.noun() + " of a " + p.noun() + " " + p.word()
}

func consoleLine(p *page) []string { return []string{"saved " + p.noun() + " " + p.word()} }

func javaLog(p *page) (lines []string) {
	for p.oneIn(3) {
		lines = append(lines, fmt.Sprintf("%s DEBUG [main] c.e.shop.Ledger - booked %s %d for %s", p.time(' '), p.noun(), p.IntN(100_000), p.word()))
	}
	return lines
}

// pytestFailures is a run in which a broken helper fails every test, with a long traceback.
func pytestFailures(p *page) {
	banner := func(fill, title string) { p.printf("%s", runners.PytestBanner(fill, title)) }
	banner("=", "FAILURES")
	var failed []string
	for p.more() {
		name := fmt.Sprintf("test_%s[%d]", p.noun(), len(failed))
		failed = append(failed, name)
		banner("_", name)
		p.printf("\ncount = %d\n\n    def test_total(count):\n        cart = fill(count)\n>       assert total(cart) == 42\n\n", p.IntN(100))
		p.printf("tests/test_shop.py:%d: \n%s\n\n    def total(cart):\n", p.IntN(900), strings.Repeat("_ ", 40))
		for range 10 {
			p.printf("        %s = cart.%s(%s)\n", p.word(), p.noun(), p.noun())
		}
		p.printf(">       return rates[cart.currency]\nE       KeyError: '%s'\n\nshop/cart.py:7: KeyError\n", p.noun())
		banner("-", "Captured log call")
		for range 5 {
			p.printf("INFO     shop:cart.py:%d added %s %s\n", p.IntN(90), p.noun(), p.word())
		}
	}
	banner("=", "short test summary info")
	for _, name := range failed {
		p.printf("FAILED tests/test_shop.py::%s - KeyError\n", name)
	}
	banner("=", fmt.Sprintf("%d failed in 12.34s", len(failed)))
}

// threadDump has a test that hangs, and a large pool of idle threads.
func threadDump(p *page) {
	p.printf("Full thread dump OpenJDK 64-Bit Server VM (21.0.4+7 mixed mode):\n\n\"main\" #1 prio=5 waiting on condition\n")
	p.printf("\tat shop.CartTest.total(CartTest.java:8)\n\tat org.junit.runners.model.FrameworkMethod$1.runReflectiveCall(FrameworkMethod.java:59)\n\n")
	for n := 2; p.more(); n++ {
		p.printf("\"%s-%d\" #%[2]d prio=5 waiting on condition\n   java.lang.Thread.State: WAITING (parking)\n", p.noun(), n)
		p.printf("\tat jdk.internal.misc.Unsafe.park(Native Method)\n\tat shop.Pool.take(Pool.java:%d)\n\n", 1+p.IntN(900))
	}
	p.printf("JNI global refs: 4, weak refs: 0\n\nOK (1 test)\n")
}
