package rank

import (
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/trace"
)

// markSpareFrames finds the lines of stack traces that a reader can do without:
// those of libraries, and all but the nearest few of the user's own.
func markSpareFrames(lines []line) {
	ownFrames := 0
	for i := 0; i < len(lines); i++ {
		text := lines[i].Body()
		switch {
		case isPythonFrame(text):
			i = markPythonFrame(lines, i)
		case i+1 < len(lines) && isGoFrameFunction(text) && isGoFrameFile(lines[i+1].Body()):
			lines[i].spareFrame = true
			lines[i+1].spareFrame = true
			i++
		case isLibraryTrace(text), trace.IsTraceback(text), trace.IsPythonChain(text), trace.IsGoroutine(text):
			lines[i].spareFrame = true
		case trace.IsFrame(text):
			ownFrames++
			lines[i].spareFrame = ownFrames > trace.ClueFrames
		default:
			ownFrames = 0
		}
	}
}

func isPythonFrame(text string) bool {
	return strings.HasPrefix(scan.Unindent(text), `File "`) && strings.Contains(text, `", line `)
}

func isGoFrameFunction(text string) bool {
	return trace.IsGoFunction(text) || !strings.ContainsAny(text, " \t")
}

func isGoFrameFile(text string) bool {
	return strings.HasPrefix(text, "\t") && strings.Contains(text, ".go:")
}

// markPythonFrame marks a frame with its source lines, unless it is the
// innermost. It returns the index of the frame's last line.
func markPythonFrame(lines []line, first int) (last int) {
	indent := scan.Indent(lines[first].Body())
	last = first
	for last+1 < len(lines) && scan.Indent(lines[last+1].Body()) > indent {
		last++
	}
	isInnermost := last+1 == len(lines) || !isPythonFrame(lines[last+1].Body())
	for i := first; i <= last; i++ {
		lines[i].innermostFrame = isInnermost
		lines[i].spareFrame = !isInnermost || scan.IsRuler(lines[i].Body())
	}
	return last
}
