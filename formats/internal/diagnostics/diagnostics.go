// Package diagnostics reads the messages of compilers, linkers and linters,
// most of which start with file:line:column.
package diagnostics

import (
	"iter"
	"slices"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/pipeline"
)

// Formats returns the formats of this package.
func Formats() formats.Registry {
	return formats.Registry{{
		Name:   "diagnostics",
		Title:  "diagnostics",
		Family: pipeline.Build,
		About:  "Compilers, linkers and linters: Go, gcc, clang, MSBuild, javac, CMake, mypy, ruff and others",
		Signs: slices.Concat(
			[]formats.Sign{
				{Place: true}, {Leading: true}, {Suffix: ":"}, {Suffix: "’,"}, {Suffix: "',"},
				{Contains: ": error"}, {Contains: ": warning"}, {Contains: ": fatal error"},
				{Prefix: "ld: "}, {Contains: "/ld: "}, {Contains: `\ld: `}, {Contains: "-ld: "}, {Contains: "lld: "}, {Contains: "gold: "}, {Contains: "mold: "},
				{Contains: ": Command line "}, {Contains: ": command line "},
			},
			formats.Prefixes("# ", "vet: ", "e: ", "w: ", "##[error]", "##[warning]", "In file included ", "CMake ", "-- Configuring incomplete",
				ninjaFailed, pylintModule, "All checks passed!", "Success: no issues", "Gemfile:", "Rakefile:", "Dockerfile:"),
			formats.Prefixes(strings.Fields(ruffStarts)...),
		),
		Opens: opens,
		New:   func(out *formats.Output) formats.Parser { return &parser{Reader: Reader{out: out}} },
	}}
}

const (
	ninjaFailed  = "FAILED: "
	pylintModule = "************* Module "
)

func opens(line *pipeline.Line, lines iter.Seq[string]) bool {
	ahead := formats.Ahead(lines)
	text := line.Text
	_, isShell := parseShellPlace(text)
	switch {
	case isShell:
		_, ok := cutShellFinding(ahead.Skip(1).Next())
		return ok
	case IsGoHeading(text), strings.HasPrefix(text, pylintModule):
		next := ahead.Next()
		if strings.HasPrefix(next, "# [") {
			next = ahead.Skip(1).Next()
		}
		return isStart(next) || lacksColumn(next)
	case isRuffFile(text):
		_, ok := parseRuffRow(ahead.Next())
		return ok
	case strings.HasPrefix(text, ninjaFailed):
		return isStart(ahead.Skip(1).Next())
	case mayBeRuffHead(text):
		if _, ok := cutArrow(ahead.Next()); ok {
			return true
		}
	}
	return isStart(text) || isWrapUp(text) || isAllClear(text)
}

// isStart reports whether text is a message, or leads up to one.
func isStart(text string) bool {
	if strings.IndexByte(text, ':') <= 0 {
		return false
	}
	_, ok := parseLeadUp(text)
	if !ok {
		_, ok = parseAnyHead(text, pipeline.Unrated)
	}
	return ok
}

// IsGoHeading reads "# package", "# [package]" and "# package [package.test]",
// which go prints above a package's errors.
func IsGoHeading(text string) bool {
	name, ok := strings.CutPrefix(text, "# ")
	name, _, _ = strings.Cut(name, " [")
	return ok && !strings.Contains(name, " ")
}

// A parser reads messages until a line comes that is no part of one.
type parser struct {
	Reader
	shell *shellCheck
	// started says that the opening line has been read.
	started bool
	// failed is ninja's line about a step, until the step's command has come.
	failed *pipeline.Record
	// inGoPackage says that the stretch began with a package's heading.
	inGoPackage bool
	// ruffFile heads the rows of ruff's grouped format.
	ruffFile string
}

func (p *parser) Read(line *pipeline.Line) formats.Verdict {
	text, first := line.Text, !p.started
	p.started = true
	if first {
		if _, ok := parseShellPlace(text); ok {
			p.shell = &shellCheck{out: p.out}
		}
		p.inGoPackage = IsGoHeading(text)
	}
	switch {
	case p.shell != nil:
		return p.shell.Read(line)
	case p.failed != nil:
		p.failed.Cover(line)
		p.Close()
	case first && strings.HasPrefix(text, ninjaFailed):
		p.failed = pipeline.NewRecord(pipeline.WrapUp, pipeline.Error, strings.TrimSpace(text))
		p.failed.Cover(line)
	case (first || p.ruffFile != "") && p.readRuffGroup(line):
	case p.expectsRuffHead(text, first) && mayBeRuffHead(text):
		p.begin(line, text, head{level: pipeline.Error, message: text, style: ruff})
	case first && IsGoHeading(text), strings.HasPrefix(text, "# [") && IsGoHeading(text), strings.HasPrefix(text, pylintModule):
		p.Flush()
	case p.inGoPackage && lacksColumn(text) && p.Reader.Read(line, text, pipeline.Error):
	case p.Reader.Read(line, text, pipeline.Unrated):
	case line.Blank():
		return formats.Pass
	default:
		return formats.Leave
	}
	return formats.Take
}

// expectsRuffHead reports whether a message of ruff's has opened the stretch, or is being read.
func (p *parser) expectsRuffHead(text string, first bool) bool {
	followsRuff := p.head.style == ruff && p.record != nil
	return followsRuff || first && !isStart(text)
}

func (p *parser) Close() {
	p.out.Emit(p.failed)
	p.failed = nil
	p.Flush()
}
