package golang

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pith/pith/formats/scan"
)

// An event is a line of go test -json; see `go doc cmd/test2json`.
type event struct {
	action, pkg, test string
	// quotedOutput and elapsed are as they stand in the line. Most are never needed.
	quotedOutput, elapsed string
	buildFailed           bool
	// testEnd is where in the line the quote after the test's name stands.
	testEnd int
}

// parseEvent relies on an event's being flat. That lets it jump from quote to
// quote, three times as fast as a general decoder.
func parseEvent(text string) (e event, ok bool) {
	rest, ok := strings.CutPrefix(text, "{")
	if !ok || !strings.HasSuffix(text, "}") {
		return e, false
	}
	for len(rest) > 1 {
		var key, value string
		key, rest = cutValue(rest)
		value, rest = cutValue(rest)
		switch key {
		case `"Action"`:
			e.action = unquote(value)
		case `"Package"`, `"ImportPath"`:
			e.pkg = unquote(value)
		case `"Test"`:
			e.test = unquote(value)
			e.testEnd = len(text) - len(rest) - len(`",`)
		case `"Output"`:
			e.quotedOutput = value
		case `"Elapsed"`:
			e.elapsed = value
		case `"FailedBuild"`:
			e.buildFailed = true
		}
	}
	switch e.action {
	case "start", "run", "pause", "cont", "pass", "bench", "fail", "output", "skip", "attr", "artifacts", "build-output", "build-fail":
		return e, true
	}
	return e, false
}

// cutValue returns the string or number that text starts with, and what comes
// after the punctuation behind it.
func cutValue(text string) (value, rest string) {
	text = scan.Unindent(text)
	end := 0
	if scan.At(text, 0) == '"' {
		for escaped := true; escaped; {
			next := strings.IndexByte(text[end+1:], '"')
			if next < 0 {
				return "", ""
			}
			end += 1 + next
			escaped = (end-scan.SkipBack(text, end, func(c byte) bool { return c == '\\' }))%2 == 1
		}
		end++
	} else {
		end = scan.Skip(text, 0, func(c byte) bool { return c != ',' && c != '}' })
	}
	return text[:end], text[min(end+1, len(text)):]
}

func unquote(value string) string {
	if len(value) >= len(`""`) && strings.IndexByte(value, '\\') < 0 {
		return value[1 : len(value)-1]
	}
	return gjson.Parse(value).Str
}

func (e *event) output() string { return unquote(e.quotedOutput) }

// isFraming reports whether the output only repeats what other events say.
func (e *event) isFraming() bool {
	text := scan.Unindent(strings.TrimPrefix(e.quotedOutput, `"`))
	return strings.HasSuffix(text, `\n"`) && scan.HasPrefix(text, "=== RUN ", "--- PASS: ", "--- FAIL: ", "--- SKIP: ",
		"=== PAUSE ", "=== CONT ", "=== NAME ", `PASS\n`, `FAIL\n`)
}

// isVerdict reports whether the output is the test binary's last word.
func (e *event) isVerdict() bool {
	return e.test == "" && (e.quotedOutput == `"FAIL\n"` || e.quotedOutput == `"PASS\n"`)
}

func (e *event) duration() string {
	seconds, _ := strconv.ParseFloat(e.elapsed, 64)
	return strconv.FormatFloat(seconds, 'f', 2, 64) + "s"
}
