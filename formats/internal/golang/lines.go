package golang

import (
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// A result is a line such as "--- FAIL: TestName (0.01s)".
type result struct {
	level         pipeline.Level
	name, elapsed string
	indent        int
}

func parseResult(text string) (r result, ok bool) {
	r.indent = scan.Indent(text)
	rest, ok := strings.CutPrefix(text[r.indent:], "--- ")
	if !ok || len(rest) <= len("PASS: ") || rest[len("PASS"):len("PASS: ")] != ": " {
		return r, false
	}
	r.level = levelOf(rest[:len("PASS")])
	r.name, rest = cutWord(rest[len("PASS: "):])
	if rest == "" { // Only a benchmark that fails has no time.
		return r, r.level == pipeline.Fail && isBenchmark(r.name)
	}
	r.elapsed = strings.TrimSuffix(rest[1:], ")")
	isTimed := rest[0] == '(' && strings.HasSuffix(rest, "s)") && scan.IsDigit(scan.At(rest, 1))
	return r, isTimed && r.level != pipeline.Unrated
}

// cutWord splits text at its first space. Names have none.
func cutWord(text string) (word, rest string) {
	at := strings.IndexByte(text, ' ') //nolint:modernize // strings.Cut adds two calls to every line.
	if at < 0 {
		return text, ""
	}
	return text[:at], text[at+1:]
}

// parseMarker reads a line such as "=== CONT  TestName", by which -v says whose output follows.
func parseMarker(text string) (verb, name string, ok bool) {
	if name, isStart := strings.CutPrefix(text, runMarker); isStart { // Half of all lines.
		name, _ = cutWord(name)
		return "RUN", name, true
	}
	rest, ok := strings.CutPrefix(text, "=== ")
	if !ok {
		return "", "", false
	}
	verb, rest = cutWord(rest)
	name, _ = cutWord(scan.Unindent(rest))
	switch verb {
	case "RUN", "PAUSE", "CONT", "NAME", "ATTR", "ARTIFACTS":
		return verb, name, true
	}
	return "", "", false
}

// cutMessage splits a test's message off output that lacked its line end. A
// message starts with no fixed text, and in JSON it stands within an event, so
// the format's Glue cannot describe it.
func cutMessage(text string) (printed, message string) {
	if scan.Indent(text) > 0 {
		return text, ""
	}
	head, _, found := strings.Cut(text, "_test.go:")
	printed, _, isIndented := scan.CutLast(head, "    ")
	if !found || !isIndented {
		return text, ""
	}
	message = text[len(printed):]
	_, rest, hasPlace := scan.Place(scan.Unindent(message))
	if !hasPlace || !strings.HasPrefix(rest, ": ") {
		return text, ""
	}
	return printed, message
}

func levelOf(status string) pipeline.Level {
	switch status {
	case "PASS", "pass":
		return pipeline.Pass
	case "FAIL", "fail":
		return pipeline.Fail
	case "SKIP", "skip":
		return pipeline.Skip
	}
	return pipeline.Unrated
}

// parsePackage reads the line that ends a package. Some CI systems turn its
// tabs into spaces.
func parsePackage(text string) (name string, how outcome, ok bool) {
	if first := scan.At(text, 0); first != 'o' && first != 'F' && first != '?' {
		return "", 0, false
	}
	rest, found := scan.CutPrefix(text, "ok ", "FAIL\t", "FAIL ", "? ")
	if !found {
		return "", 0, false
	}
	rest = scan.Unindent(rest)
	end := scan.Skip(rest, 0, func(c byte) bool { return c > ' ' })
	name = rest[:end]
	rest = scan.Unindent(rest[end:])
	_, unit, timed := strings.Cut(rest, ".")
	timed = timed && scan.IsDigit(rest[0]) && scan.Shaped(unit, "999s")
	switch {
	case scan.HasPrefix(rest, "[build failed]", "[setup failed]"):
		return name, unbuilt, true
	case text[0] == '?':
		return name, ranNothing, rest == "[no test files]"
	case text[0] == 'F':
		return name, failed, timed
	case strings.Contains(rest, "[no tests to run]"):
		return name, ranNothing, true
	}
	return name, passed, timed || strings.HasPrefix(rest, "(cached)")
}
