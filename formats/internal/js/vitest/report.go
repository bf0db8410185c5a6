package vitest

import (
	"slices"
	"strings"

	"github.com/pith/pith/formats/internal/js/internal/runner"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/formats/trace"
	"github.com/pith/pith/pipeline"
)

// A part is one of the titled parts in which Vitest explains failures.
type part uint8

const (
	noPart part = iota
	failedSuites
	failedTests
	otherErrors
)

// A report is the state of those explanations.
type report struct {
	part part
	// sharing are the failures whose FAIL lines stand above one error. The first reads it.
	sharing []*runner.Failure
	// begun says that the error has begun, so that another FAIL line starts another.
	begun bool
	// stopped says that Vitest could not start, so no summary will come.
	stopped bool
}

func (p *parser) readReport(line *pipeline.Line, text string) bool {
	r := &p.report
	switch {
	case strings.HasPrefix(line.Text, rule):
		return p.readRule(line)
	case r.part == noPart:
		return false
	case strings.HasPrefix(text, "FAIL  ") && r.part != otherErrors:
		if r.begun || len(r.sharing) >= testrun.MaxHeld {
			p.endError()
		}
		file, name, _ := strings.Cut(text[len("FAIL  "):], separator)
		file, _, _ = strings.Cut(file, " [ ")
		r.sharing = append(r.sharing, runner.NewFailure(line, pipeline.Copy(scopeOf(file)), name))
	case len(r.sharing) == 0:
		return scan.HasPrefix(text, "Vitest caught ", "This might cause false positive")
	case r.endsBefore(line.Text):
		p.endError()
		return false
	case scan.HasPrefix(text, "- The error was thrown", "- If the error occurred after"):
		r.sharing[0].Add(line, pipeline.Noise)
	default:
		r.begun = r.begun || text != ""
		r.sharing[0].Read(line)
	}
	return true
}

// endsBefore reports whether text is no part of the error being read.
func (r *report) endsBefore(text string) bool {
	if r.begun && runner.Interrupts(text) {
		return true
	}
	return r.sharing[0].Traced() && !followsTrace(text)
}

func followsTrace(text string) bool {
	if text == "" || text == "}" || scan.Indent(text) > 0 {
		return true
	}
	return trace.IsCause(text) ||
		scan.HasPrefix(text, "Serialized Error: ", "This error originated in ", "The latest test ", "This error was caught ", "- ")
}

func (p *parser) readRule(line *pipeline.Line) bool {
	r, title := &p.report, ruleTitle(line.Text)
	if title == "" {
		return r.part != noPart
	}
	p.endError()
	p.endListing()
	p.console.open = false
	p.inMessage = false
	switch {
	case strings.HasPrefix(title, "["):
	case strings.HasPrefix(title, "Failed Suites "):
		r.part = failedSuites
	case strings.HasPrefix(title, "Failed Tests "):
		r.part = failedTests
	case title == "Unhandled Errors":
		r.part = otherErrors
	case scan.Contains(title, "Error", "Rejection", "Exception"):
		r.part = otherErrors
		r.sharing = append(r.sharing, runner.NewFailure(line, "", title))
		r.stopped = title == "Startup Error"
	default:
		r.part = noPart
		return false
	}
	return true
}

// endError hands the error that was read to each failure that shares it.
func (p *parser) endError() {
	r := &p.report
	if len(r.sharing) == 0 {
		return
	}
	detail, place := r.sharing[0].Detail, r.sharing[0].Place
	for i, failure := range r.sharing {
		scope := failure.Scope
		isRepeat := i > 0 && scope == r.sharing[i-1].Scope && failure.Text == r.sharing[i-1].Text
		if isRepeat && r.part == failedTests && p.isExplained(failure) {
			continue // Each attempt of a retried test has a FAIL line.
		}
		failure.Detail.Quotes = slices.Clone(detail.Quotes)
		failure.Detail.Dropped = detail.Dropped
		failure.Place = place
		p.console.tails.MoveTo(failure.Record, testrun.ID{Scope: fileOf(scope), Name: failure.Text})
		switch r.part {
		case failedTests:
			runner.Explain(p.run, failure, separator)
		case failedSuites:
			failure.Text = strings.TrimSpace("failed suite " + failure.Text)
			p.out.Emit(failure.AsError(fileOf(scope)))
			p.files.Broken(scope)
		default:
			p.out.Emit(failure.AsError(""))
		}
	}
	r.sharing = nil
	r.begun = false
}

// isExplained reports whether no listed test of the failure's name still lacks its error.
func (p *parser) isExplained(failure *runner.Failure) bool {
	last := p.run.Find(testrun.ID{Scope: failure.Scope, Name: failure.Text})
	return last == nil || last.Explained()
}

func (p *parser) endReport() {
	p.endError()
	p.report.part = noPart
}
