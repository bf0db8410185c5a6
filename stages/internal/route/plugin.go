package route

import (
	"fmt"
	"iter"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/pipeline"
)

// A plugin is a format and its state in one run. Its code is called only here
// and in [stretch], where a panic costs the format its place, not the user the report.
type plugin struct {
	format *formats.Format
	// index is the format's position in the registry.
	index int
	tool  *pipeline.Tool
	glue  glueFilter
	warn  func(notice string)
	// announced says that the later stages know that it has read something.
	announced bool
	panicked  bool
}

func newPlugin(format *formats.Format, options Options) *plugin {
	return &plugin{format: format, tool: format.Tool(), glue: newGlueFilter(format.Glue), warn: options.Warn}
}

func (p *plugin) isTestRunner() bool { return p.format.Family == pipeline.Tests }

func (p *plugin) reads(kind lineKind) bool {
	return kind == shortLine || p.format.Pieces == (kind == onePiece)
}

// An opening says whether a stretch starts at a line, and where in it.
type opening uint8

const (
	notOpening opening = iota
	wholeOpening
	// gluedOpening stands behind output that lacked its line end.
	gluedOpening
)

// opensAt asks the format about a line that has one of its signs.
func (p *plugin) opensAt(line *pipeline.Line, ahead iter.Seq[string]) opening {
	if p.panicked {
		return notOpening
	}
	defer p.recoverPanic()
	if p.mayBeGlued(line) && p.opensBehindGlue(line, ahead) {
		return gluedOpening
	}
	if p.accepts(line, ahead) {
		return wholeOpening
	}
	return notOpening
}

func (p *plugin) resumesAt(line *pipeline.Line) bool {
	defer p.recoverPanic()
	return p.format.Resumes != nil && p.format.Resumes(line.Text)
}

func (p *plugin) mayBeGlued(line *pipeline.Line) bool {
	return p.glue != nil && !isPiece(line) && p.glue.mayBeGlued(line.Text)
}

func (p *plugin) opensBehindGlue(line *pipeline.Line, ahead iter.Seq[string]) bool {
	at := p.format.Glue.Find(line.Text, formats.IsClearCut)
	if at == 0 {
		return false
	}
	_, own := line.Split(at)
	return p.accepts(&own, ahead)
}

func (p *plugin) accepts(line *pipeline.Line, ahead iter.Seq[string]) bool {
	return p.format.Opens == nil || p.format.Opens(line, ahead)
}

// newParser returns nil if the format panics.
func (p *plugin) newParser(out *formats.Output) formats.Parser {
	defer p.recoverPanic()
	return p.format.New(out)
}

// recoverPanic must be deferred.
func (p *plugin) recoverPanic() {
	cause := recover()
	if cause == nil || p.panicked {
		return
	}
	p.panicked = true
	if p.warn != nil {
		p.warn(fmt.Sprintf("format %s failed (%v), so the rest of its output was read as a log", p.tool.Name, cause))
	}
}
