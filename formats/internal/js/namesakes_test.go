package js_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/formats/formattest"
	"github.com/pith/pith/pipeline"
)

// causes lists each failure with the lines of its message.
func causes(t *testing.T, input string) (found []string) {
	t.Helper()
	for _, group := range formattest.Reduce(t, []byte(input), pith.Options{NoStore: true}).Groups {
		if group.Level != pipeline.Fail {
			continue
		}
		parts := []string{group.Name()}
		for _, quote := range group.Detail.Quotes {
			if quote.Weight == pipeline.Cause {
				parts = append(parts, quote.Text)
			}
		}
		found = append(found, strings.Join(parts, ": "))
	}
	return found
}

const (
	vitestFailures = "⎯⎯ Failed Tests 2 ⎯⎯\n"
	vitestCounts   = " Test Files  1 failed (1)\n      Tests  2 failed (2)\n"
)

func TestASecondFailureOfOneNameKeepsItsCause(t *testing.T) {
	const (
		jestErrors   = "\n  ● sums\n\n    no total\n\n  ● sums\n\n    no pool\n\n"
		vitestErrors = vitestFailures + " FAIL  a.test.ts > sums\nno total\n FAIL  a.test.ts > sums\nno pool\n" + vitestCounts
	)
	jestEnd := jestCounts("1 failed, 1", "2 failed, 2")
	unscoped := []string{"sums: no total", "sums #2: no pool"}
	for _, c := range []struct {
		name, input string
		want        []string
	}{
		{"jest verbose", "FAIL a.test.js\n  ✕ sums\n  ✕ sums\n" + jestErrors + jestEnd,
			[]string{"sums (a.test.js): no total", "sums #2 (a.test.js): no pool"}},
		// Without a listing, two tests look like two errors of one.
		{"jest", "FAIL a.test.js" + jestErrors + jestEnd, []string{"sums (a.test.js): no total: no pool"}},
		{"vitest", vitestBanner + " ❯ a.test.ts (2 tests | 2 failed) 3ms\n   × sums 1ms\n     → no total\n   × sums 1ms\n     → no pool\n" + vitestErrors,
			[]string{"sums (a.test.ts): no total", "sums #2 (a.test.ts): no pool"}},
		{"vitest dots", vitestBanner + "xx\n" + vitestErrors, []string{"sums (a.test.ts): no total: no pool"}},
		{"mocha", "  0 passing (2ms)\n  2 failing\n\n  1) sums:\n     no total\n\n  2) sums:\n     no pool\n", unscoped},
		{"node spec", "✖ sums (0.123456ms)\n  no total\n✖ sums (0.123456ms)\n  no pool\n" + nodeCounts("ℹ", 0, 2), unscoped},
		{"node spec with a recap", "✖ sums (0.123456ms)\n✖ sums (0.654321ms)\n" + nodeCounts("ℹ", 0, 2) +
			"✖ failing tests:\n\n✖ sums (0.123456ms)\n  no total\n\n✖ sums (0.654321ms)\n  no pool\n", unscoped},
		{"TAP", "1..2\nnot ok 1 sums\n# no total\nnot ok 2 sums\n# no pool\n", unscoped},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := causes(t, c.input); !slices.Equal(got, c.want) {
				t.Errorf("found %q\nwant  %q", got, c.want)
			}
		})
	}
}

func TestVitestListsFailuresInInputOrder(t *testing.T) {
	const explanations = vitestFailures + " FAIL  a.test.ts > cart > sums\nno total\n FAIL  a.test.ts > cart > adds\nno pool\n" + vitestCounts
	const file = " ❯ a.test.ts (2 tests | 2 failed) 3ms\n"
	for name, listing := range map[string]string{
		"listed":                file + "   × cart > sums 1ms\n   × cart > adds 1ms\n",
		"listed without suites": file + "     × sums 1ms\n     × adds 1ms\n",
		"the second has output": "stdout | a.test.ts > cart > adds\nconnecting\n\n" + file + "   × cart > sums 1ms\n   × cart > adds 1ms\n",
	} {
		want := []string{"cart > sums (a.test.ts): no total", "cart > adds (a.test.ts): no pool"}
		if got := causes(t, vitestBanner+listing+explanations); !slices.Equal(got, want) {
			t.Errorf("%s: found %q", name, got)
		}
	}
}
