package declared

import (
	"cmp"

	"github.com/pith/pith/formats/trace"
	"github.com/pith/pith/pipeline"
)

// diagnose begins a record that is no test. Its message may come in a later line.
func (p *parser) diagnose(role pipeline.Role, level pipeline.Level) {
	p.setAside()
	p.diagnostic = pipeline.NewRecord(role, level, p.fields.get("message"))
	p.diagnostic.Note = pipeline.Copy(p.fields.get("code"))
	p.folder = trace.Folder{}
	p.place()
	p.sawError = p.sawError || level == pipeline.Error
	switch {
	case role != pipeline.Diagnostic:
	case level == pipeline.Error:
		p.errors++
	default:
		p.warnings++
	}
}

// found counts the diagnostics that the tool's totals have beyond those that it printed.
func (p *parser) found() {
	p.setAside()
	var unprinted pipeline.Unprinted
	if p.fields.get("errors") != "" {
		unprinted.Errors = max(p.fields.number("errors")-p.errors, 0)
		p.errors = 0
	}
	if p.fields.get("warnings") != "" {
		unprinted.Warnings = max(p.fields.number("warnings")-p.warnings, 0)
		p.warnings = 0
	}
	p.out.Unprinted(unprinted)
}

// message gives the last diagnostic its text. If it has one, or the lines are about a test, this is a further cause.
func (p *parser) message() {
	text := cmp.Or(p.fields.get("message"), p.line.Text)
	if p.diagnostic == nil || p.diagnostic.Text != "" {
		p.fields.set("text", text)
		p.show(pipeline.Cause)
		return
	}
	p.diagnostic.Cover(p.line)
	p.diagnostic.Text = pipeline.Copy(text)
}

// extendMessage joins a wrapped line to the last diagnostic's text, and takes a code that follows the text.
func (p *parser) extendMessage() {
	record := p.diagnostic
	if record == nil {
		return
	}
	record.Cover(p.line)
	record.Note = cmp.Or(record.Note, pipeline.Copy(p.fields.get("code")))
	if more := p.fields.get("message"); more != "" && len(record.Text) < pipeline.MaxText {
		record.Text += " " + more
	}
}

func (p *parser) emitDiagnostic() {
	record := p.diagnostic
	if record == nil {
		return
	}
	p.diagnostic = nil
	record.Text = cmp.Or(record.Text, record.Heading.Text)
	// The note has held the code until the message was known.
	record.Text += pipeline.Parenthesize(record.Note)
	record.Note = ""
	p.out.Emit(record)
}
