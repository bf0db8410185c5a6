// Package edits finds what custom stages have done to a batch's records, so
// that the same can be done to the lines which a report shows as they stood.
package edits

import (
	"cmp"
	"slices"

	"github.com/pith/pith/pipeline"
)

// An Edit is the change to one record.
type Edit struct {
	// Spans are the input that the record covers.
	Spans []pipeline.Span
	// Removed says that the record was dropped.
	Removed bool
	// Rating is Overruled if the level was changed.
	Rating pipeline.Rating
	// Record is the changed record, unless it was dropped.
	Record *pipeline.Record

	replacements []replacement
}

// Snapshot returns a copy of records that later changes to them do not reach.
func Snapshot(records []pipeline.Record) []pipeline.Record {
	copies := slices.Clone(records)
	for i := range copies {
		if record := &copies[i]; record.Body != nil {
			record.Body = cloneBody(record.Body)
		}
	}
	return copies
}

func cloneBody(body *pipeline.Body) *pipeline.Body {
	clone := *body
	clone.Detail.Quotes = slices.Clone(body.Detail.Quotes)
	return &clone
}

// An origin is where a record came from. A kept line has two records.
type origin struct {
	span    pipeline.Span
	isMatch bool
}

func originOf(record *pipeline.Record) origin {
	return origin{span: record.Span, isMatch: record.Role == pipeline.Match}
}

// Find compares a batch's records with its snapshot. It also carries each edit
// into the record's other texts, since its heading and detail repeat its message.
func Find(batch *pipeline.Batch) []Edit {
	if len(batch.Classified) == 0 {
		return nil
	}
	waiting := make(map[origin][]*pipeline.Record, len(batch.Records))
	for i := range batch.Records {
		record := &batch.Records[i]
		waiting[originOf(record)] = append(waiting[originOf(record)], record)
	}
	var edits []Edit
	for i := range batch.Classified {
		before := &batch.Classified[i]
		from := originOf(before)
		switch successors := waiting[from]; {
		case len(successors) > 0:
			waiting[from] = successors[1:]
			if edit, changed := compare(before, successors[0]); changed {
				edits = append(edits, edit)
			}
		case !from.isMatch:
			edits = append(edits, Edit{Spans: spansOf(before), Removed: true})
		}
	}
	return edits
}

func spansOf(record *pipeline.Record) []pipeline.Span {
	if record.Body == nil {
		return []pipeline.Span{record.Span}
	}
	return append([]pipeline.Span{record.Span}, record.MoreSpans...)
}

func compare(before, after *pipeline.Record) (edit Edit, changed bool) {
	edit.replacements = replacementsOf(before, after)
	if before.Level != after.Level && before.Role != pipeline.Match {
		if after.Role == pipeline.WrapUp && after.Level < pipeline.Error {
			after.Role = pipeline.Entry
		}
		edit.Rating = pipeline.Rating{Level: after.Level, WrapUp: after.Role == pipeline.WrapUp, Known: true, Overruled: true}
	}
	if len(edit.replacements) == 0 && !edit.Rating.Overruled {
		return edit, false
	}
	edit.Spans = spansOf(before)
	edit.Record = after
	edit.carryInto(before, after)
	return edit, true
}

func replacementsOf(before, after *pipeline.Record) []replacement {
	var replacements []replacement
	add := func(old, text string, line int) {
		if old != text && old != "" {
			replacements = append(replacements, newReplacement(old, text, line))
		}
	}
	was, now := bodyOf(before), bodyOf(after)
	if before.Role == pipeline.Match {
		add(before.Text, after.Text, 0) // The line's own record answers for the whole of it.
	} else {
		add(before.Text, after.Text, cmp.Or(was.Heading.Line, before.Line))
	}
	add(was.Heading.Text, now.Heading.Text, was.Heading.Line)
	add(was.Scope, now.Scope, 0)
	add(was.Note, now.Note, 0)
	add(was.Place.File, now.Place.File, 0)
	for i, quote := range was.Detail.Quotes {
		add(quote.Text, successorOf(was.Detail.Quotes, now.Detail.Quotes, i), quote.Line)
	}
	return replacements
}

var emptyBody pipeline.Body

func bodyOf(record *pipeline.Record) *pipeline.Body { return cmp.Or(record.Body, &emptyBody) }

// successorOf returns the text that a line of detail has now, or "" if it is gone.
func successorOf(before, after []pipeline.Quote, at int) string {
	old := before[at]
	if len(before) == len(after) && after[at].Line == old.Line {
		return after[at].Text
	}
	for _, quote := range after {
		isSameLine := old.Line != 0 && quote.Line == old.Line
		if isSameLine || quote.Text == old.Text {
			return quote.Text
		}
	}
	return ""
}

// carryInto applies the edit to those texts of a record that the stage left as they were.
func (e *Edit) carryInto(before, after *pipeline.Record) {
	if after.Body == nil || len(e.replacements) == 0 {
		return
	}
	was := bodyOf(before)
	after.Body = cloneBody(after.Body) // Passing tests share theirs.
	if heading := &after.Heading; *heading == was.Heading {
		heading.Text = e.Apply(heading.Text, heading.Line)
	}
	for i := range after.Detail.Quotes {
		if quote := &after.Detail.Quotes[i]; slices.Contains(was.Detail.Quotes, *quote) {
			quote.Text = e.Apply(quote.Text, quote.Line)
		}
	}
}
