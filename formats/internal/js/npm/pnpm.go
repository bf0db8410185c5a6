package npm

import (
	"iter"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/trace"
	"github.com/pith/pith/pipeline"
)

// thinSpace stands on both sides of pnpm's labels.
const thinSpace = "\u2009"

// PNPM reads pnpm.
var PNPM = &formats.Format{
	Name:   name,
	Title:  "pnpm output",
	Family: pipeline.Build,
	Signs:  formats.Prefixes(thinSpace, "ERR_PNPM_", "ELIFECYCLE ", "[ERR_PNPM_", "[ELIFECYCLE]", "Progress: resolved "),
	Opens: func(line *pipeline.Line, _ iter.Seq[string]) bool {
		_, _, ok := cutPNPMLabel(line.Text)
		return ok || isProgress(line.Text)
	},
	New: func(out *formats.Output) formats.Parser { return &pnpmParser{out: out} },
}

// cutPNPMLabel reads " ERR_PNPM_X  message". Without the thin spaces, which
// newer versions replace by brackets, only pnpm's own codes count.
func cutPNPMLabel(text string) (label, message string, ok bool) {
	text, thin := strings.CutPrefix(text, thinSpace)
	text, _ = scan.CutPrefix(text, " ", "[")
	label = text[:scan.Skip(text, 0, func(c byte) bool { return scan.IsUpper(c) || scan.IsDigit(c) || c == '_' })]
	message, closed := scan.CutPrefix(text[len(label):], thinSpace, "]", " ")
	own := label == "ELIFECYCLE" || strings.HasPrefix(label, "ERR_PNPM_")
	general := label == "WARN" || strings.HasPrefix(label, "E")
	known := own || thin && general
	return label, strings.TrimSpace(message), closed && known
}

func isProgress(text string) bool {
	return strings.HasPrefix(text, "Progress: resolved ") && strings.Contains(text, ", reused ")
}

type pnpmParser struct {
	out     *formats.Output
	pending *pipeline.Record
	folder  trace.Folder
}

func (p *pnpmParser) Read(line *pipeline.Line) formats.Verdict {
	text := line.Text
	label, message, labelled := cutPNPMLabel(text)
	switch {
	case labelled:
		p.Close()
		p.pending = pipeline.NewRecord(pipeline.Entry, pipeline.Error, strings.TrimSpace(label+" "+message))
		p.pending.Cover(line)
		if label == "WARN" {
			p.pending.Level = pipeline.Warn
		} else if isScriptFailure(label, message) {
			p.pending.Role = pipeline.WrapUp
		}
	case line.Blank():
	case isProgress(text) || strings.HasPrefix(text, "Packages: ") || strings.Trim(text, "+-") == "":
		p.Close()
	case p.pending == nil:
		return formats.Leave
	default:
		weight, ok := p.weigh(text)
		if !ok {
			return formats.Leave
		}
		p.folder.Line(p.pending, line, weight)
	}
	return formats.Take
}

func isScriptFailure(label, message string) bool {
	switch {
	case label == "ELIFECYCLE", scan.HasPrefix(label, "ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL", "ERR_PNPM_RECURSIVE_FAIL"):
		return true
	case strings.HasPrefix(label, "ERR_PNPM_RECURSIVE"):
		return strings.HasPrefix(message, "Command failed with ")
	}
	return label == "ERROR" && strings.Contains(message, ": `") && strings.HasSuffix(message, "`")
}

// weigh takes the lines known to explain a message. pnpm marks no end, so
// anything else is left to the log.
func (p *pnpmParser) weigh(text string) (pipeline.Weight, bool) {
	switch {
	case scan.HasPrefix(text, "Exit status ", "Summary: "):
		return pipeline.Context, true
	case p.pending.Role == pipeline.WrapUp:
		return 0, false
	case scan.Contains(text, "✕ "):
		return pipeline.Cause, true
	case text == "." || scan.HasPrefix(text, "├", "└", "│"):
		return pipeline.Context, true
	case p.pending.Level == pipeline.Warn:
		return pipeline.Context, strings.HasSuffix(p.pending.Text, "peer dependencies found") && !strings.ContainsAny(text, " :")
	case scan.Indent(text) > 0, scan.HasPrefix(text, "* ", "Expected version: ", "Got: "):
		return pipeline.Cause, true
	case scan.HasPrefix(text, "This error happened ", "The latest release of ", "Your Node version ", "Your pnpm version ", "Command \"", "hint: "),
		strings.Contains(text, " is not in the npm registry"):
		return pipeline.Clue, true
	}
	return pipeline.Context, scan.HasPrefix(text, "Note that in CI ", "If you need the full list ", "Other releases are",
		"No authorization header ", "An authorization header ", "This is happening because ", "To fix this issue")
}

func (p *pnpmParser) Close() {
	p.out.Emit(p.pending)
	p.pending = nil
	p.folder = trace.Folder{}
}
