package python

import (
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// resultToken is the only kind of token: the line that -v prints for a test that
// passes or is skipped, unless it is the last of the run.
const resultToken = 1

func lexPytest(line string) pipeline.Token {
	// Any other start may be that of a banner, a count or a worker's line.
	if !scan.IsLetter(line[0]) && line[0] != '.' {
		return pipeline.NoToken
	}
	text, hasShare, done := cutProgress(line)
	if !hasShare || done {
		return pipeline.NoToken
	}
	id, rest, named := cutNodeID(text)
	result, isResult := statusOf(rest)
	isPlain := result.level == pipeline.Pass || result.level == pipeline.Skip
	if !named || !isResult || !isPlain {
		return pipeline.NoToken
	}
	return pipeline.NewToken(resultToken, result.level, id, 0)
}

func (s *session) ReadToken(line *pipeline.Line) bool {
	isBetweenTests := s.section == progress && s.block == nil && s.trouble == nil && s.nested == 0
	isOver := s.results != nil || s.tests.done && !s.headed
	if !isBetweenTests || isOver {
		return false
	}
	s.showsPass = false
	s.finishTest(line.TokenName(), status{level: line.Token.Level()}, line)
	return true
}
