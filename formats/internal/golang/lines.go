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
	// glued says that other output stands before it.
	glued bool
}

// parseResult also finds a result behind output that lacked its line end.
func parseResult(text string) (r result, ok bool) {
	if !strings.HasSuffix(text, "s)") && !isFailedBenchmark(text) {
		return r, false
	}
	// A name has no spaces, so the line is read from its end.
	const label = len("--- PASS: ")
	head, elapsed, _ := scan.CutLast(text, " (")
	start := scan.SkipBack(head, len(head), isInWord)
	if start < label || text[start-label:][:len("--- ")] != "--- " || text[start-len(": "):start] != ": " {
		return r, false
	}
	r.name = head[start:]
	r.elapsed = strings.TrimSuffix(elapsed, ")")
	r.level = levelOf(text[start-len("PASS: ") : start-len(": ")])
	r.indent = scan.Indent(text)
	r.glued = r.indent < start-label
	if r.glued {
		r.indent = 0
	}
	return r, r.level != pipeline.Unrated
}

// isFailedBenchmark knows a result without a time, which may follow the benchmark's name.
func isFailedBenchmark(text string) bool {
	const result = "--- FAIL: Benchmark"
	return strings.HasPrefix(text, result) || strings.HasPrefix(text, "Benchmark") && strings.Contains(text, result)
}

func isInWord(c byte) bool { return c != ' ' }

// cutGluedMessage splits a test's message off output that lacked its line end.
func cutGluedMessage(text string) (printed, message string) {
	if scan.Indent(text) > 0 {
		return text, ""
	}
	head, _, found := strings.Cut(text, "_test.go:")
	lead, _, isIndented := scan.CutLast(head, "    ")
	if !found || !isIndented {
		return text, ""
	}
	if _, rest, ok := scan.Place(scan.Unindent(text[len(lead):])); !ok || !strings.HasPrefix(rest, ": ") {
		return text, ""
	}
	return lead, text[len(lead):]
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
