package testrun

import (
	"strings"
	"testing"

	"github.com/pith/pith/pipeline"
)

// failureOf reads lines that start with their weight as a digit.
func failureOf(lines string) *pipeline.Record {
	failure := pipeline.NewRecord(pipeline.Test, pipeline.Fail, "total")
	for line := range strings.Lines(lines) {
		failure.Say(line[1:], pipeline.Weight(line[0]-'0'))
	}
	refine(failure)
	return failure
}

func linesOf(failure *pipeline.Record, weight pipeline.Weight) string {
	var lines []string
	for _, quote := range failure.Detail.Quotes {
		if quote.Weight == weight {
			lines = append(lines, strings.TrimSpace(quote.Text))
		}
	}
	return strings.Join(lines, "|")
}

func TestCauseIsWhatTells(t *testing.T) {
	for lines, want := range map[string]string{
		"0AssertionError:\n0assert 1 == 0":                                        "assert 1 == 0",
		"0Expected equality of these values:\n0  1\n0  n\n0    Which is: 2\n0why": "Expected equality of these values: 1 vs n Which is: 2|why",
		"0AssertionError":                                                            "AssertionError",
		"0NoMethodError:\n0  undefined method":                                       "NoMethodError: undefined method",
		"0unknown file: Failure\n0C++ exception":                                     "C++ exception",
		"0a.cc:4: Failure\n0Values:\n0  n\n0    Which is: 1":                         "Values: n Which is: 1",
		"0error:\n0  not equal\n0got:\n0  3\n0want:\n0  4":                           "error: not equal|got: 3|want: 4",
		"0got:\n0a\n0b\n0c\n0want:\n0a\n0x\n0c":                                      "got: … b|want: … x",
		"0Error: Not equal:\n0expected: 1\n0actual  : 2\n0-1":                        "expected: 1|actual  : 2",
		"0expected: \"a\\nb\"\n0actual  : \"a\\nc\"\n0-b\n0+c":                       "-b|+c",
		"0assertion `left == right` failed\n0 left: 1\n0right: 2":                    "left: 1|right: 2",
		"0Expecting actual:\n0  1\n0to be equal to:\n0  2":                           "Expecting actual: 1|to be equal to: 2",
		"0a != b\n0Diff is 900 characters long. Set self.maxDiff to None to see it.": "a != b",
		"0  def broken(:\n0SyntaxError: invalid syntax":                              "def broken(:|SyntaxError: invalid syntax",
	} {
		if got := linesOf(failureOf(lines), pipeline.Cause); got != want {
			t.Errorf("%q has the cause %q, want %q", lines, got, want)
		}
	}
}

func TestPlaceIsTheDeepestOwnFrame(t *testing.T) {
	for lines, want := range map[string]string{
		"1shop/rates.py:19 in rate_of: return RATES[code]\n1test_cart.py:4\n0KeyError": "shop/rates.py:19",
		"1/lib/python3/ast.py:52 in parse\n0SyntaxError":                               "",
		"0cart_test.go:9: got 3": "cart_test.go:9",
		"0cart_test.go:9: loading\n0panic: nil\n1  at cart.(*Cart).Total (/a/cart.go:7)": "/a/cart.go:7",
		"0Failed\n1\tat a.B.run(B.java:3)\n0Caused by: Closed\n1\tat a.C.get(C.java:8)":  "C.java:8",
		"1panicked at src/lib.rs:3:5\n0overflow":                                         "src/lib.rs:3:5",
		"0use after free\n1#0 0x55 in area(int) /src/area.c:5":                           "/src/area.c:5",
		"0Null\n1  at Shop.Cart.Total() in /a/Cart.cs:line 12":                           "/a/Cart.cs:12",
	} {
		if got := failureOf(lines).Place.String(); got != want {
			t.Errorf("%q has the place %q, want %q", lines, got, want)
		}
	}
}

func TestTheTestsLineIsTheSecondClue(t *testing.T) {
	failure := failureOf("0TypeError\n1at f (a.js:1:1)\n1at g (b.js:2:1)\n2at h (c.test.js:3:1)")
	if got, want := linesOf(failure, pipeline.Clue), "at f (a.js:1:1)|at h (c.test.js:3:1)"; got != want {
		t.Errorf("the clues are %q, want %q", got, want)
	}
}
