// Package npm reads the errors and warnings of npm, pnpm and Yarn.
package npm

import (
	"iter"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/internal/js/internal/runner"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

const (
	name       = "npm"
	auditTitle = "# npm audit report"
)

// Format reads npm.
var Format = &formats.Format{
	Name:   name,
	Title:  "npm output",
	Family: pipeline.Build,
	About:  "npm, pnpm and Yarn: an error block as one error headed by its code, deprecations, the audit",
	Signs: append(formats.Prefixes("npm ERR!", "npm error", "npm WARN", "npm warn", auditTitle, "added ", "removed ", "changed ", "up to date"),
		formats.Sign{Suffix: " vulnerabilities"}, formats.Sign{Suffix: " severity vulnerability"}),
	Opens: func(line *pipeline.Line, _ iter.Seq[string]) bool {
		_, _, level := cutLabel(line.Text)
		return level != pipeline.Unrated || line.Text == auditTitle || isInstalled(line.Text) || auditLevel(line.Text) != pipeline.Unrated
	},
	New: func(out *formats.Output) formats.Parser { return &parser{out: out} },
}

// cutLabel splits off "npm error" or "npm warn", in the new or the old spelling.
func cutLabel(text string) (label, rest string, level pipeline.Level) {
	rest, isError := scan.CutPrefix(text, "npm error", "npm ERR!")
	rest, isWarning := scan.CutPrefix(rest, "npm warn", "npm WARN")
	if isError == isWarning || rest != "" && rest[0] != ' ' {
		return "", "", pipeline.Unrated
	}
	level = pipeline.Warn
	if isError {
		level = pipeline.Error
	}
	return text[:len(text)-len(rest)], strings.TrimPrefix(rest, " "), level
}

// isInstalled reads "added 4 packages in 1s" and "up to date, audited 9 packages in 1s".
func isInstalled(text string) bool {
	rest, changed := scan.CutPrefix(text, "added ", "removed ", "changed ", "up to date, audited ")
	_, rest, counted := scan.Number(rest)
	_, time, _ := scan.CutLast(text, " in ")
	countsPackages := changed && counted && strings.HasPrefix(rest, " package")
	isTimed := scan.IsDigit(scan.At(time, 0)) && !strings.Contains(time, " ")
	return isTimed && (countsPackages || strings.HasPrefix(text, "up to date in "))
}

// auditLevel reads "found 0 vulnerabilities", "2 vulnerabilities (1 low, 1 high)"
// and "1 high severity vulnerability".
func auditLevel(text string) pipeline.Level {
	count, rest, ok := scan.Number(strings.TrimPrefix(text, "found "))
	rest, graded := scan.CutPrefix(rest, " low severity", " moderate severity", " high severity", " critical severity")
	switch {
	case !ok || !strings.HasPrefix(rest, " vulnerabilit"):
		return pipeline.Unrated
	case !graded && !strings.HasPrefix(text, "found ") && !strings.Contains(rest, " ("):
		return pipeline.Unrated
	case count == 0:
		return pipeline.Info
	}
	return pipeline.Warn
}

type parser struct {
	out     *formats.Output
	block   *errorBlock
	warning *pipeline.Record
	// topic is the warning's first word, which npm repeats on each of its lines.
	topic   string
	inAudit bool
}

func (p *parser) Read(line *pipeline.Line) formats.Verdict {
	text := line.Text
	label, rest, level := cutLabel(text)
	switch {
	case level == pipeline.Error:
		p.readError(line, label, rest)
	case level == pipeline.Warn:
		p.readWarning(line, rest)
	case line.Blank():
	case text == auditTitle:
		p.inAudit = true
	case auditLevel(text) != pipeline.Unrated || isInstalled(text):
		p.Close()
		p.inAudit = false
		p.out.EmitLine(line, pipeline.Entry, max(auditLevel(text), pipeline.Info))
	case p.inAudit && !runner.Interrupts(text) && p.readAdvisory(line):
	case strings.HasSuffix(text, " looking for funding") || text == "  run `npm fund` for details":
	default:
		return formats.Leave
	}
	return formats.Take
}

func (p *parser) readError(line *pipeline.Line, label, text string) {
	p.endWarning()
	if p.block != nil && p.block.endsBefore(text) {
		p.endBlock()
	}
	if p.block == nil {
		p.block = &errorBlock{label: strings.Clone(label), record: pipeline.NewRecord(pipeline.Entry, pipeline.Error, "")}
	}
	p.block.read(line, text)
}

func (p *parser) readWarning(line *pipeline.Line, text string) {
	topic, rest, _ := strings.Cut(text, " ")
	if p.warning == nil || !p.continuesWarning(topic, rest) {
		p.endWarning()
		if text != "" {
			p.warning = runner.NewBrief(line, pipeline.Entry, pipeline.Warn, line.Text)
			p.topic = topic
		}
		return
	}
	p.warning.Cover(line)
	if topic == p.topic {
		text = rest
	}
	if body := scan.Unindent(text); strings.HasPrefix(body, "package: ") {
		p.warning.Text = pipeline.Clip(p.warning.Text+" "+strings.TrimSuffix(body, ",")+" }", pipeline.MaxText)
	} else if body != "}" {
		p.warning.Detail.Add(pipeline.Quote{Text: text, Line: line.Number, Weight: weighConflict(text, pipeline.Clue)})
	}
}

func (p *parser) continuesWarning(topic, rest string) bool {
	word, _, _ := strings.Cut(rest, " ")
	switch {
	case topic == "":
		return true
	case topic != p.topic:
		return p.topic == "ERESOLVE" && scan.HasPrefix(topic, "While", "Found:", "node_modules", "Could", "peer", "Conflicting")
	case topic == "deprecated":
		return !strings.HasSuffix(word, ":") || !strings.Contains(word, "@")
	}
	return word == "" || word == "}"
}

// readAdvisory reads a line of `npm audit`, where "name  range" starts a package.
func (p *parser) readAdvisory(line *pipeline.Line) bool {
	text := line.Text
	module, versions, _ := strings.Cut(text, "  ")
	var weight pipeline.Weight
	switch {
	case versions != "" && module != "" && !strings.Contains(module, " "):
		p.endWarning()
		p.warning = pipeline.NewRecord(pipeline.Entry, pipeline.Warn, text)
		p.warning.Cover(line)
		return true
	case p.warning == nil:
		return false
	case strings.HasPrefix(text, "Severity: "):
		p.warning.Note = pipeline.Copy(text)
		weight = pipeline.Noise
	case scan.Indent(text) > 0 || strings.HasPrefix(text, "node_modules"):
		weight = pipeline.Noise
	case scan.HasPrefix(text, "fix available", "No fix available", "Will install "):
		weight = pipeline.Clue
	case scan.Contains(text, " - http", "Depends on "):
		weight = pipeline.Cause
	default:
		return false
	}
	p.warning.Add(line, weight)
	return true
}

func (p *parser) endWarning() {
	p.out.Emit(p.warning)
	p.warning = nil
}

func (p *parser) endBlock() {
	if p.block != nil {
		p.out.Emit(p.block.finish())
	}
	p.block = nil
}

func (p *parser) Close() {
	p.endBlock()
	p.endWarning()
}
