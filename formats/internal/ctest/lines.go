package ctest

import (
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/pipeline"
)

// A result is a line such as "2/6 Test #2: area .....***Failed    0.01 sec".
type result struct {
	// The Key of an id is the test's number, since two tests may have one name.
	id     testrun.ID
	reason string
	level  pipeline.Level
	// counted says that the line has "2/6". A test that is repeated has that once.
	counted bool
}

// parseStart reads "    Start 2: area".
func parseStart(text string) (id testrun.ID, ok bool) {
	rest, ok := strings.CutPrefix(scan.Unindent(text), "Start ")
	if !ok {
		return id, false
	}
	id.Key, id.Name, ok = cutNumbered(scan.Unindent(rest), ": ")
	return id, ok
}

// cutNumbered splits text that starts with a number and the separator.
func cutNumbered(text, separator string) (number, rest string, ok bool) {
	end := scan.Skip(text, 0, scan.IsDigit)
	rest, ok = strings.CutPrefix(text[end:], separator)
	return text[:end], rest, ok && end > 0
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
	r.id.Key, text, ok = cutNumbered(strings.TrimPrefix(scan.Unindent(text), "#"), ": ")
	if !ok {
		return r, false
	}
	r.id.Name, text, ok = scan.CutLast(text, " ..")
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
	r.id.Key, text, ok = cutNumbered(scan.Unindent(text), " - ")
	if ok {
		r.id.Name, text, ok = scan.CutLast(text, " (")
		r.reason, _, _ = strings.Cut(text, ")")
	}
	return r, ok
}
