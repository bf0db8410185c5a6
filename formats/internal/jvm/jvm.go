// Package jvm reads the output of Maven and Gradle: what their compilers say,
// the tests that they run, and why they stopped.
package jvm

import (
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/pipeline"
)

// shownOutput is how many last lines are shown of what tests have printed. JVM
// tests log a lot, and the exception usually says why they failed.
const shownOutput = 8

// Formats returns the formats of this package.
func Formats() formats.Registry { return formats.Registry{maven, gradle, threadDump} }

// capture adds a line that a test printed. Noise and blank lines are covered but not shown.
func capture(output *testrun.Capture, line *pipeline.Line, isNoise bool) {
	if isNoise || scan.Indent(line.Text) == len(line.Text) {
		output.Cover(line)
	} else {
		output.Add(line, line.Text)
	}
}

// cutTag reads the level that Maven and Ant's tasks put before a line. GitHub's
// log viewer shows two of them in its own way.
func cutTag(text string) (level pipeline.Level, rest string) {
	tag, rest, _ := strings.Cut(text[:min(len(text), len("[WARNING] "))], " ")
	switch tag {
	case "[INFO]", "[DEBUG]":
		level = pipeline.Info
	case "[WARNING]", "[WARN]":
		level = pipeline.Warn
	case "[ERROR]", "[FATAL]":
		level = pipeline.Error
	case "Error:", "Warning:":
		level = pipeline.Warn
		if tag == "Error:" {
			level = pipeline.Error
		}
		if strings.HasPrefix(rest, " ") {
			return level, text[len(tag)+len("  "):]
		}
		fallthrough
	default:
		return pipeline.Unrated, text
	}
	return level, text[min(len(tag)+len(" "), len(text)):]
}

// A problem is why a goal or a task failed.
type problem struct {
	record *pipeline.Record
	// refers says that the reason is only that tests, a compiler or a command failed.
	refers bool
}

func (p *problem) weigh(text string) {
	p.refers = p.refers || scan.Contains(text, "test failures", "failing tests", "Compilation failure", "Compilation failed",
		"Compilation error", "compilation error", "Command execution failed", "Failed to run task", "Process 'command ")
}

// add adds a line of explanation, unless the tool has said that before.
func (p *problem) add(line *pipeline.Line, text string, weight pipeline.Weight) {
	p.record.Cover(line)
	p.weigh(text)
	for _, quote := range p.record.Detail.Quotes {
		if strings.HasSuffix(text, scan.Unindent(quote.Text)) {
			return
		}
	}
	p.record.Detail.Add(pipeline.Quote{Text: text, Line: line.Number, Weight: weight})
}

// emit sends the problem as an error, or as a wrap-up if it has no reason of its own.
func (p *problem) emit(out *formats.Output) {
	if p.record != nil && p.refers {
		p.record.Role = pipeline.WrapUp
	}
	out.Emit(p.record)
	*p = problem{}
}
