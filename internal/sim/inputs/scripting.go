package inputs

import (
	"fmt"
	"strings"
)

func scriptingInputs() []Input {
	return []Input{
		{"pytest", pytestVerbose}, {"pytest/failures", pytestFailures},
		{"unittest", unittestVerbose}, {"rspec", rspecDocumentation}, {"phpunit", phpunitTestdox},
	}
}

// rareFailure is how many tests there are to one that fails.
const rareFailure = 2000

func pytestBanner(p *page, fill, title string) {
	side := strings.Repeat(fill, max((78-len(title))/2, 1))
	p.printf("%s %s %s\n", side, title, side)
}

func pytestVerbose(p *page) {
	pytestBanner(p, "=", "test session starts")
	var failed []string
	n := 0
	for ; p.more(); n++ {
		name, result := fmt.Sprintf("test_%s[%d]", p.noun(), n), "PASSED"
		if p.oneIn(rareFailure) {
			failed = append(failed, name)
			result = "FAILED"
		}
		p.printf("%-72s [%3d%%]\n", "tests/test_shop.py::"+name+" "+result, n%100)
	}
	pytestBanner(p, "=", "FAILURES")
	for _, name := range failed {
		pytestTraceback(p, name)
	}
	pytestSummary(p, failed, n-len(failed))
}

// pytestFailures is a run in which a broken helper fails every test.
func pytestFailures(p *page) {
	pytestBanner(p, "=", "FAILURES")
	var failed []string
	for p.more() {
		failed = append(failed, fmt.Sprintf("test_%s[%d]", p.noun(), len(failed)))
		pytestTraceback(p, failed[len(failed)-1])
	}
	pytestSummary(p, failed, 0)
}

func pytestTraceback(p *page, name string) {
	pytestBanner(p, "_", name)
	p.printf("\ncount = %d\n\n    def test_total(count):\n        cart = fill(count)\n>       assert total(cart) == 42\n\n", p.IntN(100))
	p.printf("tests/test_shop.py:%d: \n%s\n\n    def total(cart):\n", p.IntN(900), strings.Repeat("_ ", 40))
	for range 10 {
		p.printf("        %s = cart.%s(%s)\n", p.word(), p.noun(), p.noun())
	}
	p.printf(">       return rates[cart.currency]\nE       KeyError: '%s'\n\nshop/cart.py:7: KeyError\n", p.noun())
	pytestBanner(p, "-", "Captured log call")
	for range 5 {
		p.printf("INFO     shop:cart.py:%d added %s %s\n", p.IntN(90), p.noun(), p.word())
	}
}

func pytestSummary(p *page, failed []string, passed int) {
	pytestBanner(p, "=", "short test summary info")
	for _, name := range failed {
		p.printf("FAILED tests/test_shop.py::%s - KeyError\n", name)
	}
	pytestBanner(p, "=", fmt.Sprintf("%d failed, %d passed in 12.34s", len(failed), passed))
}

func unittestVerbose(p *page) {
	var failed []string
	n := 0
	for ; p.more(); n++ {
		name, result := fmt.Sprintf("test_%s_%d (tests.test_shop.ShopTest.test_%[1]s_%[2]d)", p.noun(), n), "ok"
		if p.oneIn(rareFailure) {
			failed = append(failed, name)
			result = "FAIL"
		}
		p.printf("%s ... %s\n", name, result)
	}
	thin, verdict := strings.Repeat("-", 70), "OK"
	for i, name := range failed {
		p.printf("\n%s\nFAIL: %s\n%s\nTraceback (most recent call last):\n", strings.Repeat("=", 70), name, thin)
		p.printf("  File \"/home/dev/shop/tests/test_shop.py\", line %d, in test_total\n    self.assertEqual(total, 42)\nAssertionError: %[1]d != 42\n", i)
		verdict = fmt.Sprintf("FAILED (failures=%d)", len(failed))
	}
	p.printf("\n%s\nRan %d tests in 12.345s\n\n%s\n", thin, n, verdict)
}

func rspecDocumentation(p *page) {
	var failed []string
	n := 0
	for ; p.more(); n++ {
		if n%50 == 0 {
			p.printf("\nShop::%s\n", p.word())
		}
		name, mark := fmt.Sprintf("keeps the %s of the %s when the %s is %s", p.noun(), p.noun(), p.noun(), p.word()), ""
		if p.oneIn(rareFailure) {
			failed = append(failed, name)
			mark = fmt.Sprintf(" (FAILED - %d)", len(failed))
		}
		p.printf("  %s%s\n", name, mark)
	}
	p.printf("\nFailures:\n")
	for i, name := range failed {
		p.printf("\n  %d) Shop %s\n     Failure/Error: expect(total).to eq(42)\n\n       expected: 42\n            got: %[1]d\n", i+1, name)
		p.printf("     # ./spec/shop_spec.rb:%d:in `block (2 levels) in <top (required)>'\n", i+1)
	}
	p.printf("\nFinished in 12.3 seconds (files took 0.5 seconds to load)\n%d examples, %d failures\n\nFailed examples:\n\n", n, len(failed))
	for i, name := range failed {
		p.printf("rspec ./spec/shop_spec.rb:%d # Shop %s\n", i+1, name)
	}
}

func phpunitTestdox(p *page) {
	p.printf("PHPUnit 9.6.7 by Sebastian Bergmann and contributors.\n")
	n, failed := 0, 0
	for ; p.more(); n++ {
		if n%50 == 0 {
			p.printf("\nShop %d (Shop\\Tests\\Shop%[1]d)\n", n)
		}
		name := fmt.Sprintf("Keeps the %s of the %s when the %s is %s", p.noun(), p.noun(), p.noun(), p.word())
		if p.oneIn(rareFailure) {
			failed++
			p.printf(" ✘ %s\n   │\n   │ Failed asserting that %d is identical to 42.\n   │\n   │ /home/dev/shop/tests/ShopTest.php:%[2]d\n   │\n\n", name, failed)
		} else {
			p.printf(" ✔ %s\n", name)
		}
	}
	p.printf("\nTime: 00:12.345, Memory: 6.00 MB\n\nFAILURES!\nTests: %d, Assertions: %[1]d, Failures: %d.\n", n, failed)
}
