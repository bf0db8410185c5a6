package ctest

import (
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// A result is a line such as "2/6 Test #2: area .....***Failed    0.01 sec".
type result struct {
	number       int
	name, reason string
	level        pipeline.Level
	// counted says that the line has "2/6". A test that is repeated has that once.
	counted bool
}

// parseStart reads "    Start 2: area".
func parseStart(text string) (number int, name string, ok bool) {
	rest, ok := strings.CutPrefix(scan.Unindent(text), "Start ")
	if !ok {
		return 0, "", false
	}
	return cutNumbered(scan.Unindent(rest), ": ")
}

func cutNumbered(text, separator string) (number int, rest string, ok bool) {
	number, rest, isNumber := scan.Number(text)
	rest, ok = strings.CutPrefix(rest, separator)
	return number, rest, isNumber && ok
}

func parseResult(text string) (r result, ok bool) {
	text = scan.Unindent(text)
	if _, rest, ok := cutNumbered(text, "/"); ok {
		_, text, r.counted = cutNumbered(rest, " ")
	}
	text, ok = scan.CutPrefix(text, "Test ", "MemCheck ")
	if !ok {
		return r, false
	}
	r.number, text, ok = cutNumbered(strings.TrimPrefix(scan.Unindent(text), "#"), ": ")
	if !ok {
		return r, false
	}
	r.name, text, ok = scan.CutLast(text, " ..")
	if timed, ok := strings.CutSuffix(text, " sec"); ok {
		text, _, _ = scan.CutLast(timed, " ")
	}
	// A crash reads "***Exception: SegFault" or "Subprocess aborted***Exception:".
	before, after, _ := strings.Cut(strings.TrimLeft(text, ". "), "***")
	r.reason = strings.TrimSpace(before + strings.TrimPrefix(after, "Exception:"))
	switch {
	case strings.HasPrefix(r.reason, "Passed"):
		r.level = pipeline.Pass
	case r.reason == "Skipped" || r.reason == "Not Run (Disabled)":
		r.level = pipeline.Skip
	default:
		r.level = pipeline.Fail
		ok = ok && after != ""
	}
	return r, ok
}

// parseListed reads "	  2 - area (Failed)", which labels may follow.
func parseListed(text string) (r result, ok bool) {
	r.number, text, ok = cutNumbered(scan.Unindent(text), " - ")
	if ok {
		r.name, text, ok = scan.CutLast(text, " (")
		r.reason, _, _ = strings.Cut(text, ")")
	}
	return r, ok
}
