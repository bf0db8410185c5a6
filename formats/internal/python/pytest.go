package python

import (
	"iter"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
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
		formats.Sign{Suffix: internalError + " Traceback (most recent call last):"}, formats.Sign{Suffix: "%]"}, formats.Sign{Suffix: "s"}, formats.Sign{Suffix: "=="}),
	Opens: opensPytest,
	Lex:   lexPytest,
	New: func(out *formats.Output) formats.Parser {
		return &session{out: out, run: testrun.New(out, testrun.Options{ExplainsAll: true, CountsPhases: true})}
	},
}

// opensPytest knows every part of a run, since -q prints no header and a user
// may keep only the tail.
func opensPytest(line *pipeline.Line, lines iter.Seq[string]) bool {
	text, ahead := line.Text, formats.Ahead(lines)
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
		title, _ := banner(ahead.Next(), '=')
		return title == "FAILURES" || title == "ERRORS"
	}
	// With -q, only the stack tells whose crash it is.
	diesAmongDots := isMark(text[0]) && (strings.Contains(text, fatalError) || isTimeout(text))
	if diesAmongDots && ahead.Any(isPytestFrame) {
		return true
	}
	switch title, _ := banner(text, '='); title {
	case sessionTitle, summaryTitle, "warnings summary":
		return true
	case "FAILURES", "ERRORS":
		return startsBlock(ahead.Next())
	}
	return isGluedHeader(text) || scan.HasPrefix(text[scan.Skip(text, 0, isMark):], internalError) ||
		scan.HasPrefix(text, conftestTrouble, coverageTrouble, sugarHeader, "bringing up nodes...")
}

func isPytestFrame(text string) bool { return strings.Contains(text, "_pytest") }

// startsBlock reports whether text can be the first line of the FAILURES section.
func startsBlock(text string) bool {
	_, isHeading := banner(text, '_')
	place, _, _ := scan.Place(text)
	return isHeading || isPreamble(text) || strings.HasPrefix(text, "E   ") || strings.HasSuffix(place.File, ".py")
}
