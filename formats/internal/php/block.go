package php

import (
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/formats/trace"
	"github.com/pith/pith/pipeline"
)

// A block is what PHPUnit says of one test. Each exception in it is given as
// the user's frames and then the message.
type block struct {
	record  *pipeline.Record
	message scan.Message
	frames  trace.Folder
	// inCause says that the exception is an earlier one, and placed that its first frame is shown.
	inCause, placed bool
	// cause is put before the next line of the message.
	cause string
	// data are the arguments of the test's data set.
	data string
	// over says that only the tests that triggered an issue are left.
	over bool
}

// beginItem starts the block of an item in the current list.
func (r *parser) beginItem(title string, line *pipeline.Line) {
	if r.list == pipeline.Fail {
		r.beginFailure(title, line)
		return
	}
	r.block = &block{record: pipeline.NewRecord(pipeline.Entry, r.list, title), over: r.list == pipeline.Info}
	r.block.record.Cover(line)
}

func (r *parser) beginFailure(title string, line *pipeline.Line) {
	name, data := cutData(title)
	id := testrun.ID{Name: name}
	failed := r.run.Find(id)
	// A test that fails and then throws at teardown is in two lists.
	if failed != nil && failed.Explained() && failed.Line < r.listLine {
		failed = r.run.ExplainMore(line, id)
		r.repeats++
	} else {
		failed = r.run.Explain(line, id)
	}
	r.block = &block{record: &failed.Record, data: pipeline.Copy(data)}
}

// cutData takes a data set's arguments, which may change, off a test's name.
func cutData(title string) (name, data string) {
	if name, data, ok := strings.Cut(title, " with data ("); ok {
		return name, "(" + data
	}
	_, set, _ := strings.Cut(title, " with data set ")
	end := strings.Index(set, " (")
	if strings.HasPrefix(set, `"`) {
		end = strings.Index(set, `" (`)
		if end >= 0 {
			end++
		}
	}
	if end < 0 {
		return title, ""
	}
	return title[:len(title)-len(set)+end], set[end+1:]
}

func (b *block) add(line *pipeline.Line, text string) {
	b.record.Cover(line)
	_, rest, isFrame := scan.Place(strings.TrimPrefix(text, "phar://"))
	switch {
	case b.over || text == "":
	case text == "Triggered by:":
		b.over = true
	case text == "Caused by":
		b.message.MoveTo(&b.record.Detail)
		b.cause = "Caused by: "
		b.frames = trace.Folder{}
		b.inCause = true
		b.placed = false
	case isFrame && rest == "":
		b.addFrame(text, line.Number)
	default:
		b.message.Add(b.cause+text, line.Number)
		b.cause = ""
	}
}

func (b *block) addFrame(text string, number int) {
	weight := b.frames.WeighFrame(text, trace.IsLibraryPath(text) || strings.HasPrefix(text, "phar://"))
	if weight == pipeline.Noise || b.placed {
		return
	}
	if b.inCause {
		weight = pipeline.Context
		b.placed = true
	}
	b.record.Detail.Add(pipeline.Quote{Text: text, Line: number, Weight: weight})
}

func (b *block) finish() {
	b.message.MoveTo(&b.record.Detail)
	if b.data != "" {
		b.record.Say("with data "+b.data, pipeline.Context)
	}
	testrun.Shorten(&b.record.Detail)
}
