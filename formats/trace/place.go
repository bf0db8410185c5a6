package trace

import (
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// Place returns the place that a frame or an assertion's heading names:
// "a.py:3 in f", "at f (a.js:3:5)", `File "a.py", line 3`, "#0 0x55 in f a.c:3".
func Place(line string) (place pipeline.Place, ok bool) {
	text := scan.Unindent(line)
	if rest, isPython := strings.CutPrefix(text, `File "`); isPython {
		return cutPlace(rest, `", line `)
	}
	frame, isFrame := scan.CutPrefix(text, "at ", "panicked at ", "from ", "# ", "❯ ")
	place, _, ok = scan.Place(frame)
	if ok && !strings.Contains(place.File, "(") {
		return place, true
	}
	isSanitizerFrame := scan.At(text, 0) == '#' && scan.IsDigit(scan.At(text, 1))
	if !isFrame && !isSanitizerFrame {
		return pipeline.Place{}, false
	}
	if _, source, isDotNet := strings.Cut(frame, ") in "); isDotNet {
		return cutPlace(source, ":line ")
	}
	_, source, isEnclosed := scan.CutLast(frame, "(")
	if !isEnclosed || isSanitizerFrame {
		source = frame[strings.LastIndexByte(frame, ' ')+1:]
	}
	place, _, ok = scan.Place(strings.TrimPrefix(source, "file://"))
	return place, ok
}

// cutPlace reads a file and a line number with separator between them.
func cutPlace(text, separator string) (pipeline.Place, bool) {
	file, rest, _ := strings.Cut(text, separator)
	number, _, ok := scan.Number(rest)
	return pipeline.Place{File: file, Line: number}, ok
}

// IsTestFile reports whether a file is named as tests usually are.
func IsTestFile(file string) bool {
	base := file[strings.LastIndexAny(file, `/\`)+1:]
	return strings.HasPrefix(base, "test_") ||
		scan.Contains(base, "_test.", "_spec.", ".test.", ".spec.", "Test.", "Tests.", "Spec.")
}
