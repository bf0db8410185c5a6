package logs

import (
	"strings"

	"github.com/pith/pith/formats/scan"
)

// IsWrapUp reports whether text only says that something failed, and not why.
func IsWrapUp(text string) bool {
	text = scan.Unindent(text)
	switch scan.At(text, 0) {
	case 'm', 'g':
		program, rest, _ := strings.Cut(text[:min(len(text), len("mingw32-make[99]: *** Waiting"))], ": ")
		return scan.HasPrefix(program, "make", "gmake", "mingw32-make") &&
			(scan.HasPrefix(rest, "*** [", "*** Waiting") || strings.HasSuffix(text, "not remade because of errors."))
	case 'n':
		return strings.HasPrefix(text, "ninja: build stopped")
	case 'e':
		return nonZero(text, "exit status ") || scan.HasPrefix(text, "error Command failed", "error: could not compile",
			"error: aborting due to", "error: Recipe ", "error: recipe ", "error: script ")
	case 'E':
		isDockerStep := strings.HasPrefix(text, "ERROR: ") && strings.Contains(text, "did not complete successfully")
		return isDockerStep || nonZero(text, "Exited with code exit status ", "Exited with code ", "Exit status ") || scan.HasPrefix(text, "ELIFECYCLE",
			"ERROR: Job failed", "ERROR: script returned exit code", "Error: Process completed with exit code")
	case '#':
		rest, ok := strings.CutPrefix(text, "##[error]")
		return ok && scan.Contains(rest, "Process completed with exit code", " exited with code ", " failed with exit code ")
	case 'C', 'P':
		return nonZero(text, "Command exited with code ", "Process exited with code ")
	case 'T':
		if !strings.HasPrefix(text, "The command ") {
			return false
		}
		_, status, ok := scan.CutLast(text, " exited with ")
		return ok && nonZero(status, "") || strings.Contains(text, "returned a non-zero code")
	case 'D':
		return nonZero(text, "Done. Your build exited with ")
	case 'M':
		return strings.HasPrefix(text, "Makefile:") && strings.Contains(text, ": recipe for target ")
	case 'B', 'F':
		return scan.HasPrefix(text, "BUILD FAILED", "Build FAILED", "FAILURE: Build ", "Finished: FAILURE") ||
			strings.HasPrefix(text, "Build step ") && strings.HasSuffix(text, " marked build as failure")
	}
	return false
}

// nonZero reports whether text is one of the prefixes and then a number above 0.
func nonZero(text string, prefixes ...string) bool {
	rest, ok := scan.CutPrefix(text, prefixes...)
	status, _, _ := scan.Number(rest)
	return ok && status > 0
}
