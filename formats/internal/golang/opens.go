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
	New: func(out *formats.Output) formats.Parser {
		return &textParser{out: out, build: build{out: out}}
	},
}

func opensText(line *pipeline.Line, ahead iter.Seq[string]) bool {
	text := line.Text
	switch {
	case scan.Indent(text) > 0:
		return false
	case strings.HasPrefix(text, "# "):
		return !strings.Contains(strings.TrimSuffix(text[len("# "):], "]"), "  ") && precedes(ahead, "[build failed]", "[setup failed]")
	case strings.HasPrefix(text, timeoutTitle):
		return true
	case strings.HasPrefix(text, "panic: ") || strings.Contains(text, timeoutTitle):
		return precedes(ahead, "testing.tRunner", "_testmain.go")
	case text == raceRuler:
		for next := range ahead {
			return next == raceTitle && precedes(ahead, "testing.tRunner", "race detected during")
		}
	}
	_, isResult := parseResult(text)
	_, _, isPackage := parsePackage(text)
	return isResult || isPackage || strings.HasPrefix(text, "=== RUN ")
}

// precedes reports whether a line ahead holds one of the parts. It gives up at
// a second heading in a row, as in Markdown or a commented script.
func precedes(ahead iter.Seq[string], parts ...string) bool {
	headings := 0
	for next := range ahead {
		if scan.Contains(next, parts...) {
			return true
		}
		headings++
		if !strings.HasPrefix(next, "# ") || strings.HasPrefix(next, "# [") {
			headings = 0
		} else if headings > 1 {
			break
		}
	}
	return false
}
