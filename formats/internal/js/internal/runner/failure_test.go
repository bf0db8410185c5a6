package runner_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith/formats/internal/js/internal/runner"
	"github.com/pith/pith/pipeline"
)

func TestTheBestLinesComeFirst(t *testing.T) {
	for _, c := range []struct {
		name, text, place string
		want              []string
	}{
		{
			"values before the matcher", "expect(a).toBe(b)\nExpected: 1\nReceived: 2\n  8 | x\n> 9 |   y\n    |   ^\n  at f (C:\\my shop\\a.js:9:3)",
			`C:\my shop\a.js:9:3`, []string{"Expected: 1", "Received: 2", "> 9 | y", `at f (C:\my shop\a.js:9:3)`, "expect(a).toBe(b)"},
		},
		{
			"a matcher without values", "expect(a).toBeTruthy()\nReceived: false", "",
			[]string{"expect(a).toBeTruthy()", "Received: false"},
		},
		{
			"values under their labels", "expect(a).toEqual(b)\nExpected value to equal:\n  1\nReceived:\n  2\n  at f (a.js:1:1)", "a.js:1:1",
			[]string{"Expected value to equal:", "  1", "Received:", "  2", "at f (a.js:1:1)", "expect(a).toEqual(b)"},
		},
		{
			"changes before their neighbours", "- Expected  - 1\n+ Received  + 1\n  far\n  id: 7,\n  - item\n- a\n+ b\n  after", "",
			[]string{"- a", "+ b", "- Expected + Received", "  - item", "  id: 7,"},
		},
		{
			"a caret marks the line", "Error: no\n ❯ g node_modules/x/i.js:1:1\n ❯ a.ts:2:1\n  1| x\n  2| y\n   | ^\n  3| z", "a.ts:2:1",
			[]string{"Error: no", "at a.ts:2:1", "> 2 | y"},
		},
		{
			"a message that only looks like a trace", "Error: no\nat 10:30\n| a | b |", "",
			[]string{"Error: no", "at 10:30", "| a | b |"},
		},
		{
			"a cause", "no\n  at f (a.js:1:1)\n  at async Promise.all (index 0)\nCause:\n    TypeError: deep", "a.js:1:1",
			[]string{"no", "Cause: TypeError: deep", "at f (a.js:1:1)"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			failure := runner.NewFailure(&pipeline.Line{Number: 1}, "", "test")
			for text := range strings.SplitSeq(c.text, "\n") {
				failure.Weigh(text, 0)
			}
			var got []string
			for _, i := range failure.Detail.Order() {
				got = append(got, failure.Detail.Quotes[i].Text)
			}
			if !slices.Equal(got, c.want) || failure.Place.String() != c.place {
				t.Errorf("got %q at %q", got, failure.Place)
			}
		})
	}
}
