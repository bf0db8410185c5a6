package pith_test

import (
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/formats/formattest"
)

func TestOnlyTheLastRoundOfAWatchModeSaysWhatIsFixed(t *testing.T) {
	const (
		menu  = "Ran all test suites.\n\nWatch Usage: Press w to show more.\n"
		fails = "FAIL cart.test.js\n  ● adds\n\n    no total\n\nTest Suites: 1 failed, 1 total\nTests:       1 failed, 1 total\n" + menu
		green = "Test Suites: 1 passed, 1 total\nTests:       1 passed, 1 total\n" + menu

		passes      = "PASS cart.test.js\n" + green
		namesItPass = "PASS cart.test.js\n  ✓ adds (1 ms)\n\n" + green
		runsAnother = "PASS tax.test.js\n" + green
		breaks      = "FAIL cart.test.js\n  ● Test suite failed to run\n\n    SyntaxError: Unexpected token\n\n" +
			"Test Suites: 1 failed, 1 total\nTests:       0 total\n" + menu
		skipsIt = "PASS cart.test.js\nTest Suites: 1 passed, 1 total\nTests:       1 skipped, 1 total\n" + menu
	)
	for name, c := range map[string]struct {
		rounds  string
		isFixed bool
	}{
		"named as passed, then broken": {namesItPass + breaks, false},
		"passed, then left out":        {passes + runsAnother, false},
		"passed, then skipped":         {namesItPass + skipsIt, false},
		"broken, then passed":          {breaks + passes, true},
		"skipped, then passed":         {skipsIt + passes, true},
		"failed, then named as passed": {fails + namesItPass, true},
	} {
		options := pith.Options{Store: t.TempDir(), Key: "shop"}
		formattest.Reduce(t, []byte(fails), options)
		changes := formattest.Reduce(t, []byte(c.rounds), options).Changes
		if isFixed := len(changes.Fixed) == 1; isFixed != c.isFixed || len(changes.Fixed)+len(changes.NotRun) != 1 {
			t.Errorf("%s: fixed %v, not run %v", name, changes.Fixed, changes.NotRun)
		}
	}
}

func TestThePassesOfAWithdrawnRoundAreNotCounted(t *testing.T) {
	round := "PASS cart.test.js\n" + strings.Repeat("  ✓ adds an item to the cart (1 ms)\n", 100) +
		"\nTest Suites: 1 passed, 1 total\nTests:       100 passed, 100 total\nRan all test suites.\n\nWatch Usage: Press w to show more.\n"
	text := formattest.Reduce(t, []byte(round+round), pith.Options{Store: t.TempDir()}).Text
	wantAll(t, text, "tests: 100 passed", "not shown: 100 passed tests")
}
