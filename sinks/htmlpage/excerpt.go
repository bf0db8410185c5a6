package htmlpage

import "github.com/pith/pith/internal/words"

// An Excerpt is the lines that a reference unfolds to.
type Excerpt struct {
	Lines []SourceLine
	// LeftOut is about how many bytes of the reference are missing between its start and its end.
	LeftOut int64
	// HasLongLine says that a line is shown only in part.
	HasLongLine bool
}

// A SourceLine is a masked line of the input, or a part of a long one.
type SourceLine struct {
	Number int
	Text   string
	// AfterCut says that lines of the reference are left out before it, and
	// AfterGap that the input has other lines there.
	AfterCut, AfterGap bool
}

// Add appends a line. Only the parts of a line may repeat its number.
func (e *Excerpt) Add(line SourceLine, isPart bool) {
	if len(e.Lines) > 0 {
		previous := e.Lines[len(e.Lines)-1].Number
		if previous == line.Number && !isPart {
			return
		}
		line.AfterGap = line.Number > previous+1
	}
	e.Lines = append(e.Lines, line)
}

// label says what unfolding shows: "Lines 4–9", or "12 lines" if they stand apart.
func (e *Excerpt) label() string {
	first, last := e.Lines[0].Number, e.Lines[len(e.Lines)-1].Number
	switch {
	case first == last:
		return "Line " + words.Number(first)
	case e.LeftOut > 0:
		return "The first and last of lines " + words.Number(first) + "–" + words.Number(last)
	case len(e.Lines) > last-first:
		return "Lines " + words.Number(first) + "–" + words.Number(last)
	}
	return words.Count(len(e.Lines), "line")
}
