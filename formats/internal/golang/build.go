package golang

import (
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/internal/diagnostics"
	"github.com/pith/pith/formats/logs"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// A build reads what the compiler, vet, cgo and the linker print for one package.
type build struct {
	out *formats.Output
	// pending is nil until the package's first message.
	pending *diagnostics.Reader
	// other is a message that is no diagnostic, with the lines after it.
	other *pipeline.Record
}

// add takes a line of the block under "# package".
func (b *build) add(line *pipeline.Line, text string) {
	if strings.HasPrefix(text, "# ") {
		b.flush()
		return
	}
	if b.pending == nil {
		b.pending = diagnostics.NewReader(b.out)
	}
	switch {
	case b.pending.Read(line, text, pipeline.Error):
		b.flushOther()
	case b.other != nil:
		b.other.Cover(line)
		b.other.Detail.Add(pipeline.Quote{Text: text, Line: line.Number, Weight: pipeline.Clue})
	default:
		// If this ends the build, the package's FAIL line says so.
		level := max(logs.Level(text), pipeline.Info)
		if level == pipeline.Info && (scan.Alarm(text) > pipeline.Calm || strings.HasPrefix(text, "package ")) {
			level = pipeline.Error
		}
		b.other = pipeline.NewRecord(pipeline.Entry, level, text)
		b.other.Cover(line)
	}
}

func (b *build) flushOther() {
	b.out.Emit(b.other)
	b.other = nil
}

func (b *build) flush() {
	b.flushOther()
	if b.pending != nil {
		b.pending.Flush()
		b.pending = nil
	}
}
