package logs

import (
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// IsFailureMark reports whether text is set out the way test runners and
// checkers set out a failure, whatever its words: "1) name", "not ok 3", "E   x".
func IsFailureMark(text string) bool {
	text = scan.Unindent(text)
	if _, rest, ok := scan.Number(text); ok {
		return strings.HasPrefix(rest, ") ") || scan.HasPrefix(rest, " failing", " offense")
	}
	isUnderlinedTitle := strings.HasPrefix(text, "___") && strings.HasSuffix(text, "___") && !scan.IsRuler(text)
	return scan.HasPrefix(text, "not ok", "● ", "E   ", ">>> ", "!!!", "*** ", "** (", "[-] ", "- [ ] ", "Failure/Error", "[FAIL", "[  FAILED", "Diff in ", "would reformat") ||
		strings.HasSuffix(text, " [E]") || isUnderlinedTitle
}

// isQuotedSource reports whether text, without its indentation, is a numbered line of a code frame.
// A log whose fields are set apart by bars may start with a number too, but has its level next.
func isQuotedSource(text string) bool {
	const maxDigits = 5
	text, _ = scan.CutPrefix(text, "> ", "❯ ")
	text = scan.Unindent(text)
	digits := scan.Skip(text, 0, scan.IsDigit)
	if digits == 0 || digits > maxDigits {
		return false
	}
	code, hasGutter := scan.CutPrefix(text[digits:], " |", " │", "| ")
	if !hasGutter {
		return false
	}
	field, _, hasMore := strings.Cut(code, "|")
	return !hasMore || Named(strings.TrimSpace(field)) == pipeline.Unrated && !scan.IsDigit(scan.At(scan.Unindent(field), 0))
}

// isCodeFrame reports whether text is quoted source, or the marks below it.
func isCodeFrame(text string) bool {
	text = scan.Unindent(text)
	marks, _ := scan.CutPrefix(text, "|", "│")
	return isQuotedSource(text) || strings.Trim(marks, " ^~") == ""
}

// IsSuccess reports whether text says that a test or a check passed.
func IsSuccess(text string) bool {
	text = strings.TrimSpace(strings.TrimPrefix(text, "[info]"))
	return scan.HasPrefix(text, "✓", "✔", "√", "ok ", "PASS", "--- PASS", "=== RUN", "[       OK ]", "[ RUN      ]", "[PASS", "OK ",
		"[✔]", "[✓]", "[OK]", "Passed ", "(pass) ") ||
		scan.HasSuffix(text, "... ok", ".. ok", "...ok", " PASSED", "Passed", " SKIPPED", "Skipped", " OK", "[OK]") ||
		isTimedPass(text) || isPytestPass(text)
}

func isTimedPass(text string) bool {
	return scan.HasSuffix(text, " seconds)", " seconds).") && strings.Contains(text, " passed (")
}

func isPytestPass(text string) bool {
	return strings.HasSuffix(text, "%]") && scan.Contains(text, " PASSED ", " SKIPPED ", " XFAIL ")
}

// IsProgress reports whether text only says that a download or a build goes on.
func IsProgress(text string) bool {
	text = scan.Unindent(strings.TrimPrefix(text, "[INFO] "))
	if rest, ok := strings.CutPrefix(text, "["); ok { // "[ 42%] Building", "[12/80] Linking"
		rest = scan.Unindent(rest)
		after := strings.TrimLeft(rest, "0123456789,")
		return after != rest && scan.HasPrefix(after, "%]", "/", " / ")
	}
	return scan.HasPrefix(text, "Download", "Progress", "Fetching ", "Collecting ", "Installing ", "Unpacking ", "Setting up ", "Compiling ",
		"Checking ", "Selecting previously", "Preparing to unpack", "Requirement already", "Using cached", "Get:", "Hit:", "remote: Co",
		"Receiving objects", "Resolving deltas", "go: downloading", "copying ", "creating ", "extracting ", "inflating: ", "Adding ", "Removing ", "[command]")
}

// IsAdvice reports whether text only tells the reader where to learn more, as
// tools do after every failure.
func IsAdvice(text string) bool {
	return scan.Contains(text, "or more information", "or more details", "Re-run ", "e-run with", "Run with --", "To see the full", "[Help 1]",
		"for documentation about", "complete log of this run", "Please refer to ", "After correcting the problems", " <goals> -rf ", " <args> -rf ",
		"Get more help at", "for more info", "probably not a problem with", "additional logging output")
}
