package diagnostics

import (
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// readClosing takes what tools print after their messages.
func (r *Reader) readClosing(line *pipeline.Line, text string) bool {
	text = strings.TrimSpace(text)
	switch {
	case isWrapUp(text):
		r.Flush()
		r.emitText(line, text, pipeline.WrapUp, pipeline.Error)
	case isAllClear(text), scan.HasPrefix(text, "[*] ", "No fixes available") && strings.Contains(text, "fix"):
		r.Flush()
		r.emitText(line, text, pipeline.Entry, pipeline.Info)
	case r.spoke && isClosingRemark(text):
		r.Flush() // The report has its own counts.
	default:
		return false
	}
	return true
}

func isWrapUp(text string) bool {
	if program, rest, _ := strings.Cut(text, " "); strings.HasSuffix(program, ":") &&
		scan.HasPrefix(rest, "error: ld returned ", "error: linker command failed", "symbol(s) not found", "final link failed") {
		return true
	}
	return scan.HasPrefix(text, "-- Configuring incomplete, errors", "CMake Generate step failed", "fatal error: too many errors emitted")
}

func isClosingRemark(text string) bool {
	return isCount(text) || text == "compilation terminated." || strings.HasSuffix(text, " warnings being treated as errors")
}

func isAllClear(text string) bool {
	return text == "All checks passed!" || strings.HasPrefix(text, "Success: no issues found in ")
}

// isCount reads "2 errors", "Found 3 errors in 1 file", "1 warning and 2 errors generated." and the like.
func isCount(text string) bool {
	if linter, ok := strings.CutPrefix(text, "* "); ok { // golangci-lint: "* errcheck: 2".
		name, count, _ := strings.Cut(linter, ": ")
		return scan.All(name, scan.IsAlnum) && scan.All(count, scan.IsDigit)
	}
	_, rest, ok := scan.Number(strings.TrimPrefix(text, "Found "))
	if !ok {
		return false
	}
	if scan.HasPrefix(rest, " file inspected, ", " files inspected, ") || scan.Indent(rest) > 1 && codeWidth(scan.Unindent(rest)) > 0 {
		return true // RuboCop's, and flake8's by rule.
	}
	rest, ok = scan.CutPrefix(rest, " error", " warning", " issue", " Error(s)", " Warning(s)")
	if !ok {
		return false
	}
	rest = strings.TrimPrefix(rest, "s")
	countsNotes := strings.HasPrefix(rest, ", ") && scan.HasSuffix(rest, " information", " informations", " note", " notes")
	return countsNotes || len(rest) <= len(".") ||
		scan.HasSuffix(rest, " generated.", " remaining).", " source file)", " source files)", " further checking)")
}
