package scan

import "strings"

// IsDeath reports whether text is what a shell or a CI system prints when a
// program has been killed. A format that takes a running test's output stops
// there, so that it does not swallow the next tool's.
func IsDeath(text string) bool {
	// Every line of a test's output comes here, so two bytes decide first.
	switch text[max(len(text)-2, 0):] {
	case "ed", "lt", "d)":
		if HasSuffix(text, "Killed", "Terminated", "Aborted", "Segmentation fault", "(core dumped)") {
			return true
		}
	}
	if At(text, 0) == '#' || At(text, 0) == 'N' {
		return HasPrefix(text, "##[error]", "No output has been received")
	}
	// bash: "run.sh: line 3:  4163 Killed                  ./test".
	if len(text) < len("a.sh: line 3:  4163 Killed                  a") {
		return false
	}
	rest := text[strings.IndexByte(text, ' ')+1:]
	return strings.HasPrefix(rest, "line ") && Contains(rest, " Killed  ", " Terminated  ", " Aborted  ", " Segmentation fault  ")
}
