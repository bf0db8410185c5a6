package group

import (
	"cmp"
	"slices"
	"sort"

	"github.com/pith/pith/pipeline"
)

// cover adds a record's lines to its group and to the index.
func (g *Grouper) cover(home *group, record *pipeline.Record) {
	if record.Line == 0 {
		return
	}
	size := g.coverSpan(home, record.Line, record.Span)
	if record.Body != nil {
		for _, span := range record.MoreSpans {
			size += g.coverSpan(home, record.Line, span)
		}
	}
	home.Lines += record.Lines
	// A kept line also has the record of its format, which counts it.
	if record.Role != pipeline.Match {
		g.coveredBytes += size
		g.coveredLines += record.Lines
	}
}

func (g *Grouper) coverSpan(home *group, line int, span pipeline.Span) (size int64) {
	home.extend(line, line, span)
	if home.explains() && len(g.explaining) < MaxKinds {
		g.explaining = append(g.explaining, span)
	}
	g.index(home.slot, span)
	return span.End - span.Start
}

// explains reports whether the group is a failure or an error that a tool's format has read.
func (g *group) explains() bool {
	return g.Level >= pipeline.Error && g.Role != pipeline.WrapUp && g.Claimed()
}

func (g *Grouper) index(slot int, span pipeline.Span) {
	if g.options.Index != nil {
		g.options.Index(slot, span)
	}
}

// Explains returns a test for whether a byte is part of such a failure or error.
// Call it after the last records.
func (g *Grouper) Explains() func(offset int64) bool {
	spans := g.explaining
	slices.SortFunc(spans, func(a, b pipeline.Span) int { return cmp.Compare(a.Start, b.Start) })
	return func(offset int64) bool {
		after := sort.Search(len(spans), func(i int) bool { return spans[i].Start > offset })
		return after > 0 && offset < spans[after-1].End
	}
}

func (g *group) extend(first, last int, span pipeline.Span) {
	if g.First == 0 {
		g.First = first
		g.Span = span
	}
	g.First = min(g.First, first)
	g.Last = max(g.Last, last)
	g.Span = pipeline.Span{Start: min(g.Span.Start, span.Start), End: max(g.Span.End, span.End)}
}

// absorb makes other a part of g.
func (g *group) absorb(other *group) {
	if other.First != 0 {
		g.extend(other.First, other.Last, other.Span)
	}
	g.Count += other.Count
	g.Lines += other.Lines
	other.mergedInto = g
}
