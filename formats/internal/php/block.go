package php

import (
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/trace"
	"github.com/pith/pith/pipeline"
)

const (
	// maxFrames is how many of the user's frames are shown.
	maxFrames = 5
	maxDetail = 40
)

// A block is what PHPUnit says of one test. Each exception in it is given as
// the user's frames and then the message.
type block struct {
	record  *pipeline.Record
	message scan.Message
	frames  int
	// cause is put before the next line of the message.
	cause string
	// data are the arguments of the test's data set.
	data string
	// over says that only the tests that triggered an issue are left.
	over bool
}

// newItem starts the block of an item in a list of the given level.
func newItem(level pipeline.Level, title string, line *pipeline.Line) *block {
	b := &block{record: pipeline.NewRecord(pipeline.Entry, level, title), over: level == pipeline.Info}
	if level == pipeline.Fail {
		name, data := cutData(title)
		b.record = pipeline.NewRecord(pipeline.Test, level, name)
		b.data = pipeline.Copy(data)
	}
	b.record.Cover(line)
	return b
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
		b.frames = maxFrames - 1
	case isFrame && rest == "":
		if trace.IsLibraryPath(text) || strings.HasPrefix(text, "phar://") || b.frames == maxFrames {
			return
		}
		quote := pipeline.Quote{Text: text, Line: line.Number, Weight: pipeline.Context}
		b.frames++
		if b.frames <= 2 {
			quote.Weight = pipeline.Clue
		}
		b.record.Detail.Add(quote)
	default:
		b.message.Add(b.cause+text, line.Number)
		b.cause = ""
	}
}

// finish returns the record, or nil if it is not worth showing.
func (b *block) finish() *pipeline.Record {
	if b.record.Level == pipeline.Info {
		return nil
	}
	b.message.MoveTo(&b.record.Detail)
	if b.data != "" {
		b.record.Say("with data "+b.data, pipeline.Context)
	}
	b.record.Detail.Trim(maxDetail)
	return b.record
}
