package pith_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/formats/formattest"
	"github.com/pith/pith/pipeline"
)

func changesBetween(t *testing.T, before, now string) *pipeline.Changes {
	t.Helper()
	options := pith.Options{Store: t.TempDir(), Key: "shop", Exit: new(1)}
	formattest.Reduce(t, []byte(before), options)
	return formattest.Reduce(t, []byte(now), options).Changes
}

func TestAnErrorIsGoneOnlyIfItsCompilerReachedIt(t *testing.T) {
	const (
		goError  = "# shop/cart\ncart/cart.go:30:2: undefined: foo\n"
		tscError = "src/a.ts(3,7): error TS2322: Type 'string' is not assignable to type 'number'.\n"
	)
	tooMany := "# shop/cart\n"
	for line := 1; line <= 10; line++ {
		tooMany += fmt.Sprintf("cart/cart.go:%d:2: undefined: bar\n", line)
	}
	for name, c := range map[string]struct {
		before, now string
		isGone      bool
	}{
		"another error in the package": {goError, "# shop/cart\ncart/tax.go:3:2: undefined: bar\n", true},
		"a broken go.mod":              {goError, "go: errors parsing go.mod:\ngo.mod:4: unknown directive: requir\n", false},
		"an error in a dependency":     {goError, "# shop/tax\ntax/tax.go:3:2: undefined: bar\n", false},
		"vet behind a type error":      {"# shop/cart\ncart/cart.go:9:2: unreachable code\n", "# shop/cart\nvet: cart/tax.go:3:2: undefined: bar\n", false},
		"a syntax error":               {goError, "# shop/cart\ncart/tax.go:3:2: syntax error: unexpected }\n", false},
		"too many errors":              {goError, tooMany + "cart/cart.go:10:2: too many errors\n", false},
		"a script that stops earlier":  {goError, "generating\nno schema here\nleaving\n", false},
		"another type error":           {tscError, "src/b.ts(1,1): error TS2304: Cannot find name 'x'.\n", true},
		"a syntax error for tsc":       {tscError, "src/b.ts(1,1): error TS1005: ';' expected.\n", false},
	} {
		changes := changesBetween(t, c.before, c.now)
		if isGone := len(changes.Fixed) == 1; isGone != c.isGone || len(changes.Fixed)+len(changes.NotRun) != 1 {
			t.Errorf("%s: gone %v, not run %v", name, changes.Fixed, changes.NotRun)
		}
	}
}

func TestLineNumbersAloneTellAMoveFromAShift(t *testing.T) {
	failingAt := func(lines ...int) string {
		var output strings.Builder
		for i, line := range lines {
			fmt.Fprintf(&output, "--- FAIL: TestN%d (0.00s)\n    a_test.go:%d: want true\n", i, line)
		}
		return output.String() + "FAIL\nFAIL\tshop\t0.1s\nFAIL\n"
	}
	if changed := changesBetween(t, failingAt(5, 20), failingAt(7, 22)).Changed; len(changed) != 0 {
		t.Errorf("after a shift: %v", changed)
	}
	if changed := changesBetween(t, failingAt(5, 20), failingAt(7, 20)).Changed; len(changed) != 1 {
		t.Errorf("after a move: %v", changed)
	}
}
