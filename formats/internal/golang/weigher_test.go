package golang_test

import (
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/formats/formattest"
)

func TestALateChangeOfADiffIsShown(t *testing.T) {
	for name, test := range map[string]struct{ heading, margin string }{
		"go-cmp":       {"Load() mismatch (-want +got):", ""},
		"gotest.tools": {"assertion failed: \n        --- ←\n        +++ →", ""},
		"quicktest":    {"\n        error:\n          values are not deep equal\n        diff (-got +want):", "  "},
		"testify":      {"\n        \tError:      \tNot equal: \n        \t            \t\n        \t            \tDiff:", "\t            \t"},
	} {
		t.Run(name, func(t *testing.T) {
			margin := "        " + test.margin
			same := strings.Repeat(margin+"\u00a0 Name: same\n", 500)
			input := "--- FAIL: TestLoad (0.00s)\n    cart_test.go:9: " + test.heading + "\n" +
				same + margin + "- Total: 1\n" + margin + "+ Total: 2\n" + same + "FAIL\nFAIL\tshop\t0.01s\n"
			text := formattest.Reduced(t, formattest.Reduce(t, []byte(input), pith.Options{NoStore: true}))
			if !strings.Contains(text, "- Total: 1") || !strings.Contains(text, "+ Total: 2") || strings.Count(text, "Name: same") > 2 {
				t.Errorf("want the change and at most its neighbours in:\n%s", text)
			}
		})
	}
}
