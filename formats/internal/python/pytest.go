package python

import (
	"iter"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

const (
	sessionTitle    = "test session starts"
	summaryTitle    = "short test summary info"
	internalError   = "INTERNALERROR>"
	conftestTrouble = "ImportError while loading conftest "
	fatalError      = "Fatal Python error: "
	coverageTrouble = "ERROR: Coverage failure: "
)

var pytest = &formats.Format{
	Name:   "pytest",
	Family: pipeline.Tests,
	About:  "pytest at any verbosity and traceback style: fixtures, collection errors, xdist, reruns, subtests, warnings",
	Signs: append(formats.Prefixes("=", "!!!", ".", "F.", internalError, conftestTrouble, coverageTrouble, sugarHeader, "bringing up nodes"),
		formats.Sign{Suffix: internalError + " Traceback (most recent call last):"}, formats.Sign{Suffix: "%]"}, formats.Sign{Suffix: "s"}),
	Opens: opensPytest,
	New: func(out *formats.Output) formats.Parser {
		return &session{out: out, ledger: ledger{byKey: map[key]*namesakes{}}}
	},
}

// opensPytest knows every part of a run, since -q prints no header and a user
// may keep only the tail.
func opensPytest(line *pipeline.Line, ahead iter.Seq[string]) bool {
	text := line.Text
	if counts, ok := closingCount(text); ok {
		return text[0] == '=' || counts.Passed+counts.Skipped > 0 || scan.Contains(text, " failed", " deselected", "no tests ran")
	}
	if strings.HasSuffix(text, "%]") {
		return isProgress(text)
	}
	if title, ok := banner(text, '!'); ok {
		return title == "KeyboardInterrupt" || scan.HasPrefix(title, "_pytest.", "Interrupted: ", "stopping after ")
	}
	if scan.All(text, isMark) { // A run that -x has stopped shows no share.
		for next := range ahead {
			title, _ := banner(next, '=')
			return title == "FAILURES" || title == "ERRORS"
		}
	}
	if isMark(text[0]) && (strings.Contains(text, fatalError) || isTimeout(text)) { // With -q, only the stack tells whose it is.
		for next := range ahead {
			if strings.Contains(next, "_pytest") {
				return true
			}
		}
	}
	switch title, _ := banner(text, '='); title {
	case sessionTitle, summaryTitle, "warnings summary":
		return true
	case "FAILURES", "ERRORS":
		for next := range ahead {
			_, isHeading := banner(next, '_')
			place, _, _ := scan.Place(next)
			return isHeading || isPreamble(next) || strings.HasPrefix(next, "E   ") || strings.HasSuffix(place.File, ".py")
		}
	}
	return scan.HasPrefix(text[scan.Skip(text, 0, isMark):], internalError) ||
		scan.HasPrefix(text, conftestTrouble, coverageTrouble, sugarHeader, "bringing up nodes...")
}
