package route

import (
	"iter"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/pipeline"
)

// read gives a line to the stretch's parser, in two parts if it is glued.
func (s *claim) read(line *pipeline.Line) formats.Verdict {
	if len(s.glue) == 0 || line.Continued || line.Unfinished {
		return s.parser.Read(line)
	}
	at := s.glue.Find(line.Text, s.isGlued)
	if at == 0 {
		return s.parser.Read(line)
	}
	printed, own := line.Split(at)
	if s.last > 0 {
		verdict := s.parser.Read(&printed)
		if verdict == formats.Leave || verdict == formats.TakeLast {
			return formats.Leave
		}
	}
	return s.parser.Read(&own)
}

// isGlued lets the parser decide, if it can. Its first line is cut as opensAt did.
func (s *claim) isGlued(printed, own string) bool {
	if s.last == 0 {
		return s.opensGlued && formats.IsClearCut(printed, own)
	}
	checker, ok := s.parser.(formats.GlueChecker)
	return !ok || checker.IsGlued(printed, own)
}

// opensAt reports whether a stretch of format starts at a line that has one of
// its signs, and whether it does so behind glued output.
func opensAt(format *formats.Format, line *pipeline.Line, ahead iter.Seq[string]) (opens, glued bool) {
	if at := format.Glue.Find(line.Text, formats.IsClearCut); at > 0 {
		_, own := line.Split(at)
		if format.Opens == nil || format.Opens(&own, ahead) {
			return true, true
		}
	}
	return format.Opens == nil || format.Opens(line, ahead), false
}
