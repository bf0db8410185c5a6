package transcript

import (
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages/internal/edits"
)

// postpone takes the records of a batch without lines. Theirs may be in the next.
func (r *Recorder) postpone(records []pipeline.Record, changes []edits.Edit) {
	r.markResults(records)
	for i := range records {
		switch record := &records[i]; {
		case !ratesLine(record):
		case record.Span.Start < r.Bytes:
			r.rateEarlier(record)
		default:
			r.early = append(r.early, *record)
		}
	}
	r.earlyEdits = append(r.earlyEdits, changes...)
}

func (r *Recorder) catchUp() {
	r.rate(r.early, nil)
	r.edit(r.earlyEdits)
	r.early = nil
	r.earlyEdits = nil
}

func ratesLine(record *pipeline.Record) bool {
	return record.Line > 0 && (record.Role == pipeline.Entry || record.Role == pipeline.WrapUp)
}

// rate gives the first line of each log entry the entry's level. Most are among
// the newest lines.
func (r *Recorder) rate(records []pipeline.Record, newest []pipeline.Line) {
	first := 0
	if len(newest) > 0 {
		first = newest[0].Number
	}
	for i := range records {
		record := &records[i]
		switch at := record.Line - first; {
		case !ratesLine(record):
		case at >= 0 && at < len(newest) && newest[at].Number == record.Line:
			rateLine(&newest[at], record)
		default:
			r.rateEarlier(record)
		}
	}
}

func (r *Recorder) rateEarlier(record *pipeline.Record) {
	firstByte := pipeline.Span{Start: record.Span.Start, End: record.Span.Start + 1}
	r.eachHeld(firstByte, func(line *pipeline.Line) { rateLine(line, record) })
}

func rateLine(line *pipeline.Line, record *pipeline.Record) {
	if line.Claimed || line.Rating.Known {
		return // A format's entry may start at a line that only leads up to it.
	}
	line.Rating = pipeline.Rating{Level: record.Level, WrapUp: record.Role == pipeline.WrapUp, Known: true}
	if record.Unstated && record.Level == pipeline.Info {
		line.Rating.Level = pipeline.Unrated
	}
}

// markResults finds the lines of an input that fits that only say that a test passed or was skipped.
func (r *Recorder) markResults(records []pipeline.Record) {
	if r.whole == nil {
		return
	}
	for i := range records {
		record := &records[i]
		if record.Role != pipeline.Test || record.Level == pipeline.Fail || record.Lines != 1 {
			continue
		}
		r.whole.change(record.Span, func(line *copiedLine) { line.isResult = true })
	}
}

// eachHeld visits, once each, the lines of a span that are in the window or in a step's ending.
func (r *Recorder) eachHeld(span pipeline.Span, visit func(*pipeline.Line)) {
	r.window.each(span, visit)
	span.End = min(span.End, r.window.start())
	if span.Start >= span.End {
		return
	}
	seen := map[*pipeline.Line]bool{}
	for _, step := range r.Job.Held() {
		from, to := overlap(span, len(step.Ending), func(i int) pipeline.Span { return step.Ending[i].Span })
		for _, line := range step.Ending[from:to] {
			if !seen[line] {
				seen[line] = true
				visit(line)
			}
		}
	}
}

// edit does to the lines what custom stages did to their records.
func (r *Recorder) edit(changes []edits.Edit) {
	for i := range changes {
		change := &changes[i]
		if change.Removed && change.Spans[0].End > 0 {
			r.whole = nil // What is left is not the whole input.
		}
		editCopy := func(line *copiedLine) {
			line.whole = line.whole[:line.envelopeWidth] + change.Apply(line.whole[line.envelopeWidth:], line.number)
		}
		for _, span := range change.Spans {
			r.eachHeld(span, func(line *pipeline.Line) { r.editHeld(line, change) })
			changeCopies(r.head, span, editCopy)
			changeCopies(r.kept, span, editCopy)
			changeCopies(r.short, span, editCopy)
			if r.whole != nil {
				r.whole.change(span, editCopy)
			}
		}
	}
}

// editHeld also corrects the name that the job took from a line of an earlier batch.
func (r *Recorder) editHeld(line *pipeline.Line, change *edits.Edit) {
	before := *line
	editLine(line, change)
	jobHasRead := line.Mark != pipeline.NoMark && line.Number <= r.Lines
	if jobHasRead && line.Text != before.Text {
		r.Job.Rename(&before, line)
	}
}

func editLine(line *pipeline.Line, change *edits.Edit) {
	if change.Rating.Overruled {
		line.Rating = change.Rating
	}
	if text := change.Apply(line.Text, line.Number); text != line.Text {
		line.Whole = line.Envelope() + text
		line.Text = text
		line.Padding = 0
	}
}

func changeCopies(lines []copiedLine, span pipeline.Span, apply func(*copiedLine)) {
	from, to := overlap(span, len(lines), func(i int) pipeline.Span { return lines[i].span })
	for i := from; i < to; i++ {
		apply(&lines[i])
	}
}
