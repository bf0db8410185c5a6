package pith_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pith/pith"
	"github.com/pith/pith/formats/formattest"
	"github.com/pith/pith/internal/property"
)

// failingRun returns the output of go test with one failed test for each message.
func failingRun(messages []string) string {
	var run strings.Builder
	for i, message := range messages {
		fmt.Fprintf(&run, "--- FAIL: TestCase%dEnd (0.00s)\n    cart_test.go:%d: %s\n", i, 10+i, message)
	}
	return run.String() + "FAIL\nFAIL\texample.com/shop\t0.1s\n"
}

func reduceFailures(tb rapid.TB, messages []string, options pith.Options) *pith.Report {
	report, err := pith.Reduce(context.Background(), strings.NewReader(failingRun(messages)), options)
	if err != nil {
		tb.Fatal(err)
	}
	return report
}

func TestTestsShareACauseOnlyOnEvidence(t *testing.T) {
	options := pith.Options{Store: t.TempDir()}
	for name, c := range map[string]struct {
		messages []string
		counts   []int
	}{
		"one exception":     {[]string{"IndexError: no row 3", "KeyError: 'eur'", "IndexError: no row 17"}, []int{2, 1}},
		"another key":       {[]string{"KeyError: 0", "KeyError: 'eur'"}, []int{1, 1}},
		"plain values":      {[]string{"got 1, want 0", "got 1, want 0", "got false, want true"}, []int{1, 1, 1}},
		"one change":        {[]string{`got "a_b", want "a-b"`, `got "red_door", want "red-door"`, `got "up", want "down"`}, []int{2, 1}},
		"one actual symbol": {[]string{`got "¤1", want "$1"`, `got "2 ¤", want "2 €"`, `got "¤3", want "£3"`}, []int{3}},
		"another order":     {[]string{"got [2, 1], want [1, 2]", "got [b a c], want [a b c]", "got [7, 8, 9], want [9, 8, 7]", "got [1, 3], want [1, 2]"}, []int{3, 1}},
		"a repeated edit":   {[]string{`got "a[ ]", want "a[]"`, `got "[ ][ ][ ]", want "[][][]"`}, []int{2}},
		"swapped arguments": {[]string{`got "warn", want "warning"`, `got "warning", want "warn"`}, []int{2}},
		"a common word":     {[]string{`got "env: nil", want "env: A"`, `got "dir: nil", want "dir: B"`, `got "key: nil", want "key: C"`}, []int{1, 1, 1}},
	} {
		var counts []int
		for _, cause := range reduceFailures(t, c.messages, options).Document().Causes {
			counts = append(counts, cause.Count)
		}
		if !slices.Equal(counts, c.counts) {
			t.Errorf("%s: causes of %v tests, want %v", name, counts, c.counts)
		}
	}
}

func TestAHelpersFailuresKeepTheirOwnErrorAndPlace(t *testing.T) {
	var run strings.Builder
	for i, problem := range []string{"the till is shut", "no rate for eur"} {
		fmt.Fprintf(&run, `--- FAIL: TestCase%d (0.00s)
    builder.go:12: 
        error:
          got non-nil error
        got:
          e"%s"
        stack:
          /src/shop/builder.go:12
            c.Assert(err, qt.IsNil)
          /src/shop/cart_test.go:4%[1]d
            build(t)
`, i, problem)
	}
	report, err := pith.Reduce(context.Background(), strings.NewReader(run.String()+"FAIL\nFAIL\texample.com/shop\t0.1s\n"), pith.Options{Store: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, cause := range report.Document().Causes {
		got = append(got, cause.Place+" "+cause.Message)
	}
	if want := []string{`cart_test.go:40 got: e"the till is shut"`, `cart_test.go:41 got: e"no rate for eur"`}; !slices.Equal(got, want) {
		t.Errorf("causes %q, want %q", got, want)
	}
}

func TestOneReferenceExpandsACause(t *testing.T) {
	store := t.TempDir()
	document := reduceFailures(t, []string{"KeyError: 'eur'", "the till is shut", "KeyError: 'eur'"}, pith.Options{Store: store}).Document()
	cause := expanded(t, document.Causes[0].Ref, pith.ExpandOptions{Store: store})
	if strings.Count(cause, "KeyError") != 2 || strings.Contains(cause, "till") {
		t.Errorf("the cause expands to:\n%s", cause)
	}
	for i, test := range document.Failed {
		own := expanded(t, test.Ref, pith.ExpandOptions{Store: store})
		if strings.Count(own, "--- FAIL") != 1 || !strings.Contains(own, fmt.Sprintf("TestCase%dEnd", i)) {
			t.Errorf("%s expands to:\n%s", test.Name, own)
		}
	}
}

func TestALoneFailureIsShownIfALineForEachCauseFits(t *testing.T) {
	const frameSize, lineSize, leastBudget = 300, 80, 512
	store := t.TempDir()
	property.Check(t, func(t *rapid.T) {
		sizes := rapid.SliceOfN(rapid.SampledFrom([]int{1, 1, 2, 5, 60}), 1, 26).Draw(t, "sizes")
		var messages []string
		for cause, size := range sizes {
			messages = append(messages, slices.Repeat([]string{fmt.Sprintf("KeyError: 'key%c'", 'a'+cause)}, size)...)
		}
		messages = rapid.Permutation(messages).Draw(t, "messages")
		budget := max(frameSize+lineSize*len(sizes), leastBudget) + rapid.IntRange(0, 2000).Draw(t, "spare")
		text := reduceFailures(t, messages, pith.Options{Store: store, Budget: budget}).Text
		for cause, size := range sizes {
			wanted := fmt.Sprintf("KeyError: 'key%c'", 'a'+cause)
			if size == 1 {
				wanted = fmt.Sprintf("TestCase%dEnd", slices.Index(messages, wanted))
			}
			if !strings.Contains(text, wanted) {
				t.Fatalf("%s is not in:\n%s", wanted, text)
			}
		}
	})
}

func TestTheOddFailureAmongHundredsIsShown(t *testing.T) {
	var messages []string
	for i := range 300 {
		messages = append(messages, fmt.Sprintf("got %d, want %d", i, 2*i+1))
	}
	messages[250] = "the till is shut"
	if text := reduceFailures(t, messages, pith.Options{Store: t.TempDir()}).Text; !strings.Contains(text, messages[250]) {
		t.Errorf("the odd failure is not in:\n%s", text)
	}
}

func TestTheNearestCallersAreShownFirst(t *testing.T) {
	for _, runner := range []struct{ head, frame, tail string }{
		{"=== FAILURES ===\n___ test_a ___\ntest_a.py:3: in test_a\n", "shop.py:%[2]d: in step%[2]d\n    return next_step_of_the_checkout(cart, customer, currency)\n",
			"E   KeyError: 'vat'\n1 failed in 0.10s\n"},
		{"FAIL a.test.js\n  ● adds\n\n    TypeError: no rate\n\n", "      at step%[1]d (packages/storefront/src/checkout/steps/of/the/shop.js:%[1]d:9)\n",
			"\nTest Suites: 1 failed, 1 total\nTests:       1 failed, 1 total\n"},
	} {
		// Step 1 is the innermost, which JavaScript prints first and Python last.
		const steps = 7
		input := runner.head
		for nth := 1; nth <= steps; nth++ {
			input += fmt.Sprintf(runner.frame, nth, steps+1-nth)
		}
		input += runner.tail + strings.Repeat("\n", 1000)
		for budget := 512; budget <= 700; budget += 20 {
			text := formattest.Reduce(t, []byte(input), pith.Options{Store: t.TempDir(), Budget: budget}).Text
			for nth := 2; nth <= steps; nth++ {
				if strings.Contains(text, fmt.Sprint("step", nth)) && !strings.Contains(text, fmt.Sprint("step", nth-1)) {
					t.Fatalf("step %d is shown without the one that it called:\n%s", nth, text)
				}
			}
		}
	}
}
