package jest

import (
	"strings"

	"github.com/pith/pith/formats/internal/js/internal/runner"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// A block is what stands under a bullet: a failed test, or trouble outside any.
type block struct {
	*runner.Failure
	indent int
	// inAdvice says that these are the twenty lines that precede every syntax error.
	inAdvice bool
	// inRequireStack says that these are the files that led to a missing module, which the trace names again.
	inRequireStack bool
}

func (p *parser) startBlock(line *pipeline.Line, title string, indent int) {
	p.summary.due = true
	p.section = inFailure
	p.block = block{Failure: runner.NewFailure(line, p.file, title), indent: indent}
}

func (b *block) take(line *pipeline.Line, indent int) bool {
	text := line.Text[indent:]
	b.inRequireStack = b.isRequireStack(text)
	switch {
	case indent == 0 && b.continuesTitle(text):
		b.Add(line, pipeline.Context)
	case indent < b.indent:
		return false
	case text == "Jest encountered an unexpected token":
		b.inAdvice = true
		b.Cover(line)
		b.Detail.Add(pipeline.Quote{Text: text, Line: line.Number, Weight: pipeline.Context})
	case b.inRequireStack:
		b.Add(line, pipeline.Noise)
	case b.inAdvice:
		b.inAdvice = text != "Details:"
		b.Add(line, pipeline.Noise)
	default:
		b.Read(line)
	}
	return true
}

// isRequireStack knows only Jest's own list. Node's is needed, since its message does not say who asked for the module.
func (b *block) isRequireStack(text string) bool {
	if b.inRequireStack {
		return !strings.HasPrefix(text, "at ") && scan.HasSuffix(text, ".js", ".jsx", ".cjs", ".mjs", ".ts", ".tsx")
	}
	quotes := b.Detail.Quotes
	return text == "Require stack:" && len(quotes) > 0 && strings.Contains(quotes[0].Text, "' from '")
}

// continuesTitle reports whether text is the rest of a test's title with a line end in it.
func (b *block) continuesTitle(text string) bool {
	followsTitle := b.Lines == 1 && b.indent > len("  ")
	return followsTitle && scan.IsAlnum(text[0]) && !runner.Interrupts(text)
}

func (p *parser) endBlock() {
	failure := p.block.Failure
	p.section = outside
	p.block = block{}
	if failure == nil {
		return
	}
	switch title := failure.Text; {
	case title == suiteFailed:
		p.broken = true
		p.printed.moveTo(failure.Record)
		p.out.Emit(failure.AsError(p.file[strings.LastIndexByte(p.file, ' ')+1:]))
	case isConfigError("● " + title):
		failure.Text = strings.TrimSuffix(title, ":")
		p.out.Emit(failure.AsError(""))
	case strings.HasPrefix(title, " "):
		// Jest's own notices have a second space after the bullet.
		failure.Role = pipeline.Entry
		failure.Level = pipeline.Warn
		failure.Text = scan.Unindent(title)
		failure.Scope = ""
		failure.Place = pipeline.Place{}
		if strings.Contains(title, "process.exit called with") {
			failure.Level = pipeline.Error
		}
		p.out.Emit(failure.Record)
	default:
		if !p.printed.isBelow(failure.Record) {
			p.printed.moveTo(failure.Record)
		}
		runner.Explain(p.run, failure, separator)
	}
}
