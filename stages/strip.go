package stages

import (
	"bytes"
	"strings"
	"unsafe"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/internal/ci"
	"github.com/pith/pith/internal/terminal"
	"github.com/pith/pith/pipeline"
)

// Strip returns the stage that splits a batch into lines and takes off their
// envelopes: terminal escapes, redraws, CI timestamps, lane prefixes and trailing spaces.
func Strip(g *pipeline.Graph) *BatchStage {
	return EachBatch(g, "strip", func(batch *pipeline.Batch) error {
		strip(batch)
		batch.Done |= pipeline.Stripped
		return nil
	})
}

func strip(batch *pipeline.Batch) {
	data := batch.Data
	finder := terminal.NewFinder(data)
	lines := batch.AddLines(countLines(data))
	start := 0
	for i := range lines {
		// The text ends at stop, and its line end at end.
		stop, end := len(data), len(data)
		if length := bytes.IndexByte(data[start:], '\n'); length >= 0 {
			stop = start + length
			end = start + length + 1
		}
		line := &lines[i]
		line.Number = batch.FirstLine + i
		line.Span = pipeline.Span{Start: batch.Offset + int64(start), End: batch.Offset + int64(end)}
		line.Ended = end > stop
		line.Continued = batch.Seam != ""
		line.Unfinished = batch.Unfinished
		if stop > start && data[stop-1] == '\r' {
			stop--
		}
		if finder.IsPlain(start, stop) {
			unwrap(line, data[start:stop])
		} else {
			StripLine(line, data[start:stop])
		}
		start = end
	}
	if batch.StartsFile {
		batch.Lines[0].Mark = pipeline.FileStart
	}
}

// countLines also counts a last line that has no end.
func countLines(data []byte) int {
	count := bytes.Count(data, []byte{'\n'})
	if len(data) > 0 && data[len(data)-1] != '\n' {
		count++
	}
	return count
}

// StripLine sets a line's text from its bytes, which lack the line end. It
// rewrites them in place, and the text is good for as long as they are.
func StripLine(line *pipeline.Line, text []byte) {
	if rest, ok := bytes.CutPrefix(text, []byte("\ufeff")); ok {
		line.Margin = uint8(len(text) - len(rest))
		text = rest
	}
	asData := stripAsData(line, text)
	if asData != nil && startsDocument(asData.Text) {
		*line = *asData
		return
	}
	line.AsData = asData
	text, line.Altered = terminal.Clean(text, stampWidth)
	unwrap(line, text)
}

// stripAsData returns a copy of line in which carriage returns draw over
// nothing, or nil if it has none that would.
func stripAsData(line *pipeline.Line, text []byte) *pipeline.Line {
	text, altered := terminal.CleanData(text)
	if text == nil {
		return nil
	}
	asData := *line
	asData.Altered = altered
	unwrap(&asData, text)
	return &asData
}

// startsDocument knows the first line of XML or JSON, which no format has claimed yet.
func startsDocument(text string) bool {
	text = scan.Unindent(text)
	if scan.HasPrefix(text, "{", "[") {
		return strings.HasPrefix(strings.TrimLeft(text, "{[ \t"), `"`)
	}
	return scan.HasPrefix(text, "<?xml ", "<testsuite")
}

func unwrap(line *pipeline.Line, text []byte) {
	line.Whole = view(text)
	if line.Continued {
		line.Text = line.Whole
	} else {
		ci.Unwrap(line)
	}
	if text := pipeline.Unpad(line.Text); len(text) < len(line.Text) && !line.Unfinished {
		line.Padding = uint32(len(line.Text) - len(text))
		line.Text = text
	}
}

func stampWidth(text []byte) int { return ci.StampWidth(view(text)) }

// view returns text as a string without copying it. Nothing writes to a batch
// between this stage and its Release.
func view(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }
