package ruby_test

import (
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/formats/formattest"
)

const (
	finished = "Finished in 0.1 seconds (files took 0.1 seconds to load)\n"
	failing  = ".F\nFailures:\n  1) Kiln cools\n     Failure/Error: cool\n       too hot\n     # ./spec/a_spec.rb:3:in 'Kiln#cool'\n" +
		finished + "2 examples, 1 failure\nFailed examples:\nrspec ./spec/a_spec.rb:2 # Kiln cools\n"
)

// Each input is the run after one that failed.
func TestNextRun(t *testing.T) {
	for input, want := range map[string]string{
		"..\n" + finished + "2 examples, 0 failures\n":                               "1 fixed",
		".*\n" + finished + "2 examples, 0 failures, 1 pending\n":                    "1 not run",
		"RSpec is shutting down\n" + finished + "2 examples, 0 failures\n":           "1 not run",
		strings.ReplaceAll(failing, "rb:", "rb:4"):                                   "no change since run 1",
		failing + "  Error: disk full\n":                                             "- Error: disk full",
		"Kiln\n  cools (FAILED - 1)\nKilled\nlint\n  Error: disk full\n":             "Error: disk full",
		"Failures:\n1) Kiln cools\n  Message:\n    Expected 1 to be 2.\n":            "[pith] log",
		"Kiln\n  ERROR is logged\n  cools\n" + finished + "2 examples, 0 failures\n": "tests: 2 passed\n",
	} {
		options := pith.Options{Store: t.TempDir(), Key: "k", Full: true}
		formattest.Reduce(t, []byte(failing), options)
		if got := formattest.Reduced(t, formattest.Reduce(t, []byte(input), options)); !strings.Contains(got, want) {
			t.Errorf("%s\ngave no %q in:\n%s", input, want, got)
		}
	}
}

func TestEveryCauseIsShown(t *testing.T) {
	for failures, want := range map[string]string{
		"  1) Kiln cools\n     Failure/Error: cool\n  2) Kiln cools\n     Failure/Error: cool\n" + finished + "2 examples, 2 failures\n" +
			"rspec ./a_spec.rb:2 # Kiln cools\nrspec ./a_spec.rb:7 # Kiln cools\n": "Kiln cools #2 (./a_spec.rb:7)",
		"  1) Kiln cools\n     Failure/Error: cool\n       too hot\n  2) Kiln cools\n     Failure/Error: open\n       door stuck\n" +
			finished + "2 examples, 2 failures\n": "too hot\n- Kiln cools #2\n    Failure/Error: open\n    door stuck",
		"  1) Kiln cools\n     Got 0 failures and 2 other errors:\n     1.1) Failure/Error: cool\n          too hot\n" +
			"     1.2) Failure/Error: clean_up\n          door stuck\n" +
			finished + "1 example, 1 failure\n": "too hot\n    1.2) Failure/Error: clean_up\n    door stuck",
	} {
		report := formattest.Reduce(t, []byte("Failures:\n"+failures), pith.Options{NoStore: true})
		if got := formattest.Reduced(t, report); !strings.Contains(got, want) {
			t.Errorf("want %q in:\n%s", want, got)
		}
	}
}
