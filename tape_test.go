package pith_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/formats/formattest"
)

const istanbulReport = `
==================== Coverage summary ====================
Statements   : 90% ( 18/20 )
Branches     : 100% ( 4/4 )
Functions    : 100% ( 3/3 )
Lines        : 90% ( 18/20 )
==========================================================
----------|---------|----------|---------|---------|-------------------
File      | % Stmts | % Branch | % Funcs | % Lines | Uncovered Line #s
----------|---------|----------|---------|---------|-------------------
All files |      90 |      100 |     100 |      90 |
 cart.js  |      80 |      100 |     100 |      80 | 7-8
 rate.js  |     100 |      100 |     100 |     100 |
 zone.js  |     100 |      100 |     100 |     100 |
----------|---------|----------|---------|---------|-------------------
`

// tapePasses is the start of a run under npm, with nested titles that speak of failure.
func tapePasses() string {
	var text strings.Builder
	text.WriteString("\n> shop@1.0.0 test\n> nyc tape test.js\n\nTAP version 13\n")
	for n := range 120 {
		name := strings.Repeat(string(rune('a'+n%26)), 3+n/26)
		fmt.Fprintf(&text, "# shelf %s\n# throws when %[1]s is invalid\nok %d should throw\n", name, n+1)
	}
	return text.String()
}

func wantNone(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q is in:\n%s", part, text)
		}
	}
}

func reportOf(t *testing.T, output string, exit int) string {
	t.Helper()
	return formattest.Reduce(t, []byte(output), pith.Options{Exit: &exit}).Text
}

func TestAGreenRunShowsNeitherTitlesNorFullCoverage(t *testing.T) {
	text := reportOf(t, tapePasses()+"stock is 17\n\n1..120\n# tests 120\n# pass  120\n\n# ok\n"+istanbulReport, 0)
	wantAll(t, text, "stock is 17", "- All files: 90% stmts, 100% branch, 100% funcs, 90% lines\n", "cart.js: 80%", "- … 2 more at 100%\n")
	wantNone(t, text, "shelf", "nyc tape", "# ok", "Statements", "rate.js")
}

func TestACrashInTheMiddleOfARunExplainsIt(t *testing.T) {
	crash := "# totals\n/shop/cart.js:1\n" + strings.Repeat("a();", 200) + "\n" + strings.Repeat(" ", 700) + "^\n\n" +
		"TypeError: rate is not a function\n    at total (/shop/cart.js:1:701)\n\nNode.js v20.0.0\n"
	text := reportOf(t, tapePasses()+crash+istanbulReport, 1)
	wantAll(t, text, "cut off", "TypeError: rate is not a function", "cart.js:1:701")
	wantNone(t, text, "should throw", "shelf", "^", " | ")
}

func TestAHangShowsOnlyTheLastProgress(t *testing.T) {
	text := reportOf(t, tapePasses()+"# waits for stock\n", 124)
	wantAll(t, text, "# waits for stock")
	wantNone(t, text, "ok 117 ", "ok 100 ")
}
