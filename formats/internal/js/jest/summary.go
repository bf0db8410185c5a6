package jest

import (
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/internal/js/internal/runner"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// A summary is the counts that end a run.
type summary struct {
	suites, tests runner.Tally
	counted       bool
	// live says that Jest has a terminal, where it redraws the counts as it goes.
	live bool
	// closed says that the last line has come, which --silent leaves out.
	closed      bool
	interrupted bool
	// needless says that Jest stopped for a stated reason before any test.
	needless bool
	// due says that more than console output was read, and followed that other
	// lines came. Output alone, with other lines after it, is a finished run's, come late.
	due, followed bool
	// inHandles says that the handles left open are being listed, after the counts.
	inHandles bool
}

func (s *summary) isFinal() bool { return s.closed || s.counted && !s.live }

// readSummary reads the counts, and lets go at whatever follows them.
func (p *parser) readSummary(line *pipeline.Line) (verdict formats.Verdict, ok bool) {
	text, s := line.Text, &p.summary
	switch {
	case s.needless, strings.HasPrefix(text, suitesLabel) && s.isFinal():
		return formats.Leave, true
	case strings.HasPrefix(text, suitesLabel):
		s.suites = runner.ReadTally(text)
	case strings.HasPrefix(text, "Tests:  ") && strings.HasSuffix(text, " total"):
		s.tests = runner.ReadTally(text)
		s.counted = true
	case scan.HasPrefix(text, "Snapshots:  ", "Time:  ", "Seed:  ", "█"):
	case scan.HasPrefix(text, "Ran all test suites", "Test run was interrupted."):
		s.closed = true
		p.watch.noteLastLine(text)
		s.interrupted = text[0] == 'T'
	case !s.isFinal():
		return 0, false
	case strings.HasPrefix(text, "Jest has detected the following "):
		s.inHandles = true
		p.out.EmitLine(line, pipeline.Entry, pipeline.Warn)
	case s.inHandles && strings.HasPrefix(text, bullet+" "), strings.HasPrefix(text, "  console."):
		return 0, false // The console is another stream, which may arrive late.
	default:
		return formats.Leave, true
	}
	return formats.Take, true
}

func (p *parser) finish() {
	s := &p.summary
	ended := s.isFinal() || s.counted && !s.suites.Short()
	p.endFile(!ended)
	if ended {
		p.files.Finish(p.run, s.suites, s.tests, false)
	}
	countsAreDue := !s.needless && (s.due || !s.followed)
	if s.interrupted || !ended && countsAreDue {
		p.out.CutOff()
	}
}
