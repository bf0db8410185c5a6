package route

import (
	"github.com/pith/pith/formats"
	"github.com/pith/pith/pipeline"
)

// A stretch is a run of lines that one parser reads.
type stretch struct {
	plugin  *plugin
	parser  formats.Parser
	opening opening
	out     *formats.Output
	// host is the parser, if it is one, and guests opened within its tests.
	host   formats.Host
	guests []*stretch
	// candidate is set if it may turn out to be the guest of a quiet host.
	candidate *candidate
	// isGlued confirms a cut that the format's Glue proposes.
	isGlued func(printed, own string) bool
	// tokenReader is the parser, if it is one.
	tokenReader formats.TokenReader
	// lastLine is the number of the last line that it took, or 0 before the first.
	lastLine int
	// tookToken says that that line had a token of its format.
	tookToken bool

	// previewer is the parser, if it is one. It has been offered some lines, and shown those up to previewedUntil.
	previewer      formats.Previewer
	offered        int
	previewedUntil int
}

// minPreview is how many lines make a stretch long enough to share among the cores.
const minPreview = 512

func newStretch(plugin *plugin, parser formats.Parser, out *formats.Output, opening opening) *stretch {
	s := &stretch{plugin: plugin, parser: parser, out: out, opening: opening, isGlued: func(_, _ string) bool { return true }}
	s.host, _ = parser.(formats.Host)
	s.tokenReader, _ = parser.(formats.TokenReader)
	s.previewer, _ = parser.(formats.Previewer)
	if checker, ok := parser.(formats.GlueChecker); ok {
		s.isGlued = checker.IsGlued
	}
	return s
}

// preview shows the parser some of the lines after line. It shows no more than the
// stretch has had, so that little work is lost if the stretch ends.
func (s *stretch) preview(line *pipeline.Line, ahead []pipeline.Line) {
	s.offered++
	isDue := s.offered >= minPreview && line.Number >= s.previewedUntil && len(ahead) > 0 && ahead[0].Lane == line.Lane
	if !isDue {
		return
	}
	defer s.plugin.recoverPanic()
	ahead = ahead[:min(len(ahead), s.offered)]
	s.previewedUntil = ahead[len(ahead)-1].Number
	s.previewer.Preview(ahead)
}

// read gives a line to the parser, in two parts if it is glued.
func (s *stretch) read(line *pipeline.Line) (verdict formats.Verdict) {
	verdict = formats.Leave //nolint:wastedassign // This stands if the parser panics.
	defer s.plugin.recoverPanic()
	if line.AsData != nil && s.plugin.format.Data && s.lastLine > 0 {
		return s.readAsData(line)
	}
	if s.plugin.mayBeGlued(line) {
		if at := s.findGlue(line.Text); at > 0 {
			return s.readGlued(line, at)
		}
	}
	return s.parser.Read(line)
}

// readAsData offers a line with nothing drawn over. If the parser does not take
// it, it stays terminal output.
func (s *stretch) readAsData(line *pipeline.Line) formats.Verdict {
	data := *line
	data.UseData()
	verdict := s.parser.Read(&data)
	if verdict == formats.Take || verdict == formats.TakeLast {
		*line = data
	}
	return verdict
}

// findGlue returns where the tool's own text starts in a line.
func (s *stretch) findGlue(text string) int {
	switch glue := s.plugin.format.Glue; {
	case s.lastLine > 0:
		return glue.Find(text, s.isGlued)
	case s.opening == gluedOpening:
		return glue.Find(text, formats.IsClearCut)
	}
	return 0
}

func (s *stretch) readGlued(line *pipeline.Line, at int) formats.Verdict {
	printed, own := line.Split(at)
	// What stands before the opening is no part of the stretch.
	if s.lastLine > 0 {
		verdict := s.parser.Read(&printed)
		if endsStretch(verdict) {
			return formats.Leave
		}
		line.Printed = true
	}
	return s.parser.Read(&own)
}

func (s *stretch) yield() {
	defer s.plugin.recoverPanic()
	if yielder, ok := s.parser.(formats.Yielder); ok {
		yielder.Yield()
	}
}

func (s *stretch) close() {
	defer s.plugin.recoverPanic()
	s.parser.Close()
}

func endsStretch(verdict formats.Verdict) bool {
	return verdict == formats.TakeLast || verdict == formats.Leave
}
