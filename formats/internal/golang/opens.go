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
	Signs: append(formats.Prefixes("=== RUN ", "--- PASS: ", "--- SKIP: ", "ok ", "FAIL\t", "FAIL ", "? ", "# ", "panic: ", raceRuler),
		formats.Sign{Contains: "--- FAIL: "}, formats.Sign{Suffix: "s)"}, formats.Sign{Contains: timeoutTitle}),
	Opens: opensText,
	Glue:  glue,
	New: func(out *formats.Output) formats.Parser {
		return &textParser{out: out, build: build{out: out}}
	},
}

const (
	runMarker = "=== RUN   "
	raceRuler = "=================="
)

var glue = formats.Glue{
	{Start: runMarker},
	{Start: "--- PASS: ", Suffix: "s)", AfterIndented: true},
	{Start: "--- FAIL: ", AfterIndented: true},
	{Start: "--- SKIP: ", Suffix: "s)", AfterIndented: true},
}

// openingResult returns the result in a stretch's first line, or else all of
// it. A result is unmistakable, so it counts even behind a space, where the
// router would not cut the line.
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
		return !strings.Contains(text[len("# "):], "  ") && precedes(ahead, "[build failed]", "[setup failed]")
	case strings.HasPrefix(text, timeoutTitle):
		return true
	case strings.HasPrefix(text, "panic: ") || strings.Contains(text, timeoutTitle):
		return precedes(ahead, "testing.tRunner", "_testmain.go")
	case text == raceRuler:
		return ahead.Next() == raceTitle && precedes(ahead, "testing.tRunner", "race detected during")
	}
	_, _, isPackage := parsePackage(text)
	return isPackage || strings.HasPrefix(text, "=== RUN ") || isResult(openingResult(text))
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
