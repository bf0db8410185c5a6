package golang

import (
	"iter"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

var testText = &formats.Format{
	Name:   "gotest",
	Title:  "go test output",
	Family: pipeline.Tests,
	About:  "go test, plain and -v: subtests, parallel tests, panics, races, timeouts, build errors",
	Signs: append(formats.Prefixes("=== RUN ", pauseMarker, continueMarker, "--- PASS: ", "--- SKIP: ", "ok ", "FAIL\t", "FAIL ", "? ", "# ", "panic: ", raceRuler),
		formats.Sign{Contains: "--- FAIL: "}, formats.Sign{Suffix: "s)"}, formats.Sign{Contains: timeoutTitle}, formats.Sign{Contains: quitTitle}),
	Opens: opensText,
	Lex:   lex,
	Glue:  glue,
	// See [textParser.repeatsResults].
	Resumes: startsSummary,
	New: func(out *formats.Output) formats.Parser {
		return &textParser{out: out, build: build{out: out}, lastWords: out.Preceding}
	},
}

const (
	runMarker      = "=== RUN   "
	pauseMarker    = "=== PAUSE "
	continueMarker = "=== CONT  "
	raceRuler      = "=================="
)

var glue = formats.Glue{
	{Start: runMarker},
	{Start: "--- PASS: ", Suffix: "s)", AfterIndented: true},
	{Start: "--- FAIL: ", AfterIndented: true},
	{Start: "--- SKIP: ", Suffix: "s)", AfterIndented: true},
}

// openingResult returns the result in a stretch's first line, or else all of
// it. The result may stand behind a space, where the router would not cut the line.
func openingResult(text string) string {
	return text[glue.Find(text, func(_, own string) bool { return isResult(own) }):]
}

func isResult(text string) bool {
	_, ok := parseResult(text)
	return ok
}

func opensText(line *pipeline.Line, lines iter.Seq[string]) bool {
	text, ahead := line.Text, formats.Ahead(lines)
	switch {
	case scan.Indent(text) > 0:
		return false
	case strings.HasPrefix(text, "# "):
		return !scan.Contains(text[len("# "):], "  ", ": ") && precedes(ahead, "[build failed]", "[setup failed]")
	case strings.HasPrefix(text, timeoutTitle):
		return true
	case strings.HasPrefix(text, "panic: ") || scan.Contains(text, timeoutTitle, quitTitle):
		return precedes(ahead, "testing.tRunner", "_testmain.go")
	case text == raceRuler:
		return ahead.Next() == raceTitle && precedes(ahead, "testing.tRunner", "race detected during")
	}
	if strings.HasPrefix(text, "=== RUN ") || isPackageLine(text) {
		return true
	}
	own := openingResult(text)
	result, ok := parseResult(own)
	isBehindText := own != text
	return ok && (!isBehindText || continuesResult(result, ahead))
}

func isPackageLine(text string) bool {
	_, _, ok := parsePackage(text)
	return ok
}

// continuesResult reports whether go test could print the lines ahead after the result.
// Any runner's test may print a line that merely ends in one.
func continuesResult(above result, ahead formats.Ahead) bool {
	next := ahead.Next()
	below, isResult := parseResult(next)
	switch {
	case isResult && below.indent > 0:
		return isSubtestOf(below.name, above.name)
	case scan.Indent(next) >= nesting:
		return strings.Contains(next, ".go:")
	case next == "PASS" && above.level == pipeline.Fail:
		return false
	case next == "PASS" || next == "FAIL": // Other runners print these words too.
		return ahead.Until(func(text string) bool { return text == "" }).Any(isPackageLine)
	}
	return isResult || isCrash(next) || scan.HasPrefix(next, runMarker, "got:")
}

// precedes reports whether a line ahead holds one of the parts. It gives up at
// a second heading in a row, as in Markdown or a commented script.
func precedes(ahead formats.Ahead, parts ...string) bool {
	wasHeading := false
	isSecondHeading := func(text string) bool {
		isHeading := strings.HasPrefix(text, "# ") && !strings.HasPrefix(text, "# [")
		isSecond := wasHeading && isHeading
		wasHeading = isHeading
		return isSecond
	}
	return ahead.Until(isSecondHeading).Any(func(text string) bool { return scan.Contains(text, parts...) })
}
