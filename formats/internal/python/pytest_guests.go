package python

import (
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/pipeline"
)

// InTest needs the header, since without one no closing count is due.
func (s *session) InTest() bool {
	return s.headed && s.section == progress && s.trouble == nil && !s.ended
}

func (s *session) Finished() bool { return s.ended }

// FinishedQuietly knows -s by the missing "[100%]".
func (s *session) FinishedQuietly() bool { return s.ended && !s.headed && !s.tests.done }

// isGluedHeader knows the header of a test's own run of pytest, behind the test's name or the dots.
func isGluedHeader(text string) bool {
	return strings.HasSuffix(text, "=") && strings.Contains(text, "= "+sessionTitle+" =")
}

// endsQuietGuest reads the closing count of a run with -q that a test made.
// That has no header, so its sections have been taken for this run's.
func (s *session) endsQuietGuest(line *pipeline.Line) bool {
	if !s.headed || !scan.IsDigit(scan.At(line.Text, 0)) {
		return false
	}
	inOutput := s.showsPass || s.block != nil && s.block.captured
	if _, ok := closingCount(line.Text); !ok || inOutput {
		return false
	}
	s.endBlock()
	s.guestFailures = append(s.guestFailures, s.accounts...)
	s.accounts = nil
	s.section = progress
	s.summarised = nil
	s.stoppedEarly = nil
	s.partial = false
	return true
}

func (s *session) noteAccount(failed *testrun.Test) {
	if len(s.accounts)+len(s.guestFailures) < testrun.MaxHeld {
		s.accounts = append(s.accounts, failed)
	}
}

// dropGuestFailures forgets them, unless the closing count shows that they are this run's after all.
func (s *session) dropGuestFailures(counted int) {
	if len(s.guestFailures) == 0 || len(s.run.Failures()) <= counted {
		return
	}
	for _, failed := range s.guestFailures {
		s.run.Drop(failed)
	}
}
