// Package trace shortens stack traces: it keeps the messages, the root cause
// and the user's own frames, and folds those of runtimes and libraries.
package trace

import (
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

const (
	// ClueFrames is how many of a trace's top user frames are clues.
	ClueFrames = 2
	// MaxFrames is how many are shown at all.
	MaxFrames = 8
	// maxSeen bounds the memory of frames already shown.
	maxSeen = 256
)

// A Folder adds lines to a record's detail, and weighs those that belong to a
// Go, Java, JavaScript, Python, Ruby, Rust or .NET trace. Use one for each record.
// The zero value is ready.
type Folder struct {
	frames int
	// seen holds the frames shown, since many goroutines share theirs.
	seen map[string]bool
	// function is the first line of a two-line frame, until the second comes.
	function  string
	goroutine pipeline.Quote
	// pythonIndent is the indentation of the Python frame just read, plus 1.
	pythonIndent int
	pythonWeight pipeline.Weight
	// pythonFirst is the line of the last Python frame that is a clue.
	pythonFirst int
	// pythonLibrary is the library frame just read, in case the trace has none of the user's.
	pythonLibrary []pipeline.Quote
	contrast      scan.Contrast
}

// Line covers line and adds it to the record. It gets the given weight unless
// it is part of a trace.
func (f *Folder) Line(record *pipeline.Record, line *pipeline.Line, weight pipeline.Weight) {
	record.Cover(line)
	f.Add(&record.Detail, pipeline.Quote{Text: line.Text, Line: line.Number, Weight: weight})
}

// Text is Line for decoded text, which may have many lines.
func (f *Folder) Text(record *pipeline.Record, text string, weight pipeline.Weight) {
	for row := range strings.Lines(text) {
		f.Add(&record.Detail, pipeline.Quote{Text: strings.TrimRight(row, "\r\n"), Weight: weight})
	}
}

// Add adds quote to detail, with its own weight unless it is part of a trace.
func (f *Folder) Add(detail *pipeline.Detail, quote pipeline.Quote) {
	text := scan.Unindent(quote.Text)
	function := f.function
	f.function = ""
	switch {
	case f.python(detail, &quote):
	case IsGoroutine(text):
		f.goroutine = pipeline.Quote{Text: strings.Clone(quote.Text), Line: quote.Line, Weight: pipeline.Context}
		f.frames = 0
		return
	case function != "" && isGoFile(text):
		f.goFrame(detail, quote, function)
		return
	case IsGoFunction(text) || isRustFunction(text):
		f.function = strings.Clone(text)
	case IsFrame(quote.Text):
		if isRustFunction(function) {
			takeBack(detail, function)
		}
		quote.Weight = f.WeighFrame(text, isLibrary(text))
	case IsElision(text):
		quote.Weight = pipeline.Noise
	case IsCause(text):
		quote.Weight = pipeline.Cause
		f.frames = 0
	}
	f.contrast.Add(detail, quote)
}

// WeighFrame weighs the next frame of a trace, the innermost first. It is for
// frames of a shape that Add does not know.
func (f *Folder) WeighFrame(frame string, library bool) pipeline.Weight {
	if library || f.seen[frame] || f.frames >= MaxFrames {
		return pipeline.Noise
	}
	if f.seen == nil {
		f.seen = map[string]bool{}
	}
	if len(f.seen) < maxSeen {
		f.seen[strings.Clone(frame)] = true
	}
	f.frames++
	if f.frames <= ClueFrames {
		return pipeline.Clue
	}
	return pipeline.Context
}

// goFrame turns a function's line and its file's line into one.
func (f *Folder) goFrame(detail *pipeline.Detail, quote pipeline.Quote, function string) {
	takeBack(detail, function)
	file, _, _ := strings.Cut(scan.Unindent(quote.Text), " +0x")
	function, created := strings.CutPrefix(function, "created by ")
	function, _, _ = strings.Cut(function, " in goroutine ")
	if strings.HasSuffix(function, ")") {
		function, _, _ = scan.CutLast(function, "(")
	}
	if function == "panic" {
		f.passOverHandlers(detail)
	}
	quote.Weight = f.WeighFrame(file, isGoLibrary(function, file))
	if created {
		quote.Weight = max(quote.Weight, pipeline.Context)
	}
	if quote.Weight != pipeline.Noise {
		detail.Add(f.goroutine)
		f.goroutine.Text = ""
	}
	quote.Text = "  at " + function[strings.LastIndexByte(function, '/')+1:] + " (" + file + ")"
	detail.Add(quote)
}

// passOverHandlers lowers the frames above a call of panic, which are those of
// deferred functions. Where it went wrong comes next.
func (f *Folder) passOverHandlers(detail *pipeline.Detail) {
	for i := max(len(detail.Quotes)-f.frames, 0); i < len(detail.Quotes); i++ {
		detail.Quotes[i].Weight = max(detail.Quotes[i].Weight, pipeline.Context)
	}
	f.frames = 0
}

// takeBack removes the first line of a two-line frame from detail.
func takeBack(detail *pipeline.Detail, function string) {
	if last := len(detail.Quotes) - 1; last >= 0 && scan.Unindent(detail.Quotes[last].Text) == function {
		detail.Quotes = detail.Quotes[:last]
	}
}

// python weighs a Python frame and the source lines under it. The innermost
// frame comes last, so each user frame takes the place of clue from the one before.
func (f *Folder) python(detail *pipeline.Detail, quote *pipeline.Quote) bool {
	indent, text := scan.Indent(quote.Text), scan.Unindent(quote.Text)
	switch {
	case IsTraceback(text) || IsPythonChain(text):
		quote.Weight = pipeline.Noise
		f.pythonFirst = 0
		f.pythonIndent = 0
	case strings.HasPrefix(text, `File "`) && strings.Contains(text, `", line `):
		f.pythonIndent = indent + 1
		f.pythonWeight = pipeline.Noise
		f.pythonLibrary = f.pythonLibrary[:0]
		f.holdLibraryLine(*quote)
		if !isLibrary(text) {
			for i := len(detail.Quotes) - 1; f.pythonFirst > 0 && i >= f.pythonFirst-1; i-- {
				detail.Quotes[i].Weight = pipeline.Context
			}
			f.pythonWeight = pipeline.Clue
			f.pythonFirst = len(detail.Quotes) + 1
		}
		quote.Weight = f.pythonWeight
	case f.pythonIndent > 0 && indent >= f.pythonIndent:
		quote.Weight = f.pythonWeight
		if scan.IsRuler(text) {
			quote.Weight = pipeline.Noise
		} else {
			f.holdLibraryLine(*quote)
		}
	case f.pythonIndent > 0 && text != "":
		if f.pythonFirst == 0 {
			for _, innermost := range f.pythonLibrary {
				detail.Add(innermost)
			}
		}
		quote.Weight = pipeline.Cause
		f.pythonFirst = 0
		f.pythonIndent = 0
	default:
		return false
	}
	return true
}

// holdLibraryLine keeps a frame's place and its first line of source.
func (f *Folder) holdLibraryLine(quote pipeline.Quote) {
	const placeAndSource = 2
	if f.pythonFirst == 0 && len(f.pythonLibrary) < placeAndSource {
		f.pythonLibrary = append(f.pythonLibrary, pipeline.Quote{Text: pipeline.Copy(quote.Text), Line: quote.Line, Weight: pipeline.Clue})
	}
}
