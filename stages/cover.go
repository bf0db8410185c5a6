package stages

import "github.com/pith/pith/pipeline"

// cover adds a record's lines to its group and to the index.
func (g *grouper) cover(home *group, record *pipeline.Record) {
	if record.Line == 0 {
		return
	}
	home.extend(record.Line, record.Line, record.Span)
	home.Lines += record.Lines
	size := g.index(home, record.Span)
	if record.Body != nil {
		for _, span := range record.MoreSpans {
			home.extend(record.Line, record.Line, span)
			size += g.index(home, span)
		}
	}
	if record.Role != pipeline.Match {
		g.coveredBytes += size
		g.coveredLines += record.Lines
	}
}

func (g *grouper) index(home *group, span pipeline.Span) (size int64) {
	if home.Level >= pipeline.Error && home.Role != pipeline.WrapUp && home.Claimed() && len(g.troubled) < MaxKinds {
		g.troubled = append(g.troubled, span)
	}
	return g.note(home.slot, span)
}

func (g *grouper) note(slot int, span pipeline.Span) (size int64) {
	if g.options.Index != nil {
		g.options.Index(slot, span)
	}
	return span.End - span.Start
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

// merge makes other a part of g.
func (g *group) merge(other *group) {
	if other.First != 0 {
		g.extend(other.First, other.Last, other.Span)
	}
	g.Count += other.Count
	g.Lines += other.Lines
	other.mergedInto = g
}
