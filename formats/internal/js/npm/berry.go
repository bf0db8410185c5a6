package npm

import (
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/trace"
	"github.com/pith/pith/pipeline"
)

const (
	arrow = "➤ "
	// frozenLockfile is the number of the message that a diff of the lock file precedes.
	frozenLockfile = 28
	// maxUnsettled bounds the errors that wait for Yarn's verdict.
	maxUnsettled = 100
)

// cutMessageNumber reads "➤ YN0035: │ message".
func cutMessageNumber(text string) (number int, message string, ok bool) {
	text = strings.TrimPrefix(text, arrow)
	if !scan.Shaped(text, "YN9999:") {
		return 0, "", false
	}
	number, message, _ = scan.Number(text[len("YN"):])
	message = strings.TrimPrefix(message[len(":"):], " ")
	message, _ = scan.CutPrefix(message, "│ ", "│", "· ")
	return number, message, true
}

// berryLevel goes by the message's number, since only colour shows its level.
func berryLevel(number int) pipeline.Level {
	switch number {
	case 0, 5, 7, 8, 13, 19, 36, 48, 65, 70, 85, 87, 88, 89:
		return pipeline.Info
	case 2, 4, 6, 14, 31, 32, 50, 57, 59, 60, 61, 62, 63, 68, 69, 72, 73, 74, 76, 77, 86, 90, 92:
		return pipeline.Warn
	}
	return pipeline.Error
}

// A berryParser reads Yarn 2 and later.
type berryParser struct {
	out *formats.Output
	// unsettled are errors, which become warnings if Yarn succeeds after all:
	// it reports an optional package's failed build like any other.
	unsettled []*pipeline.Record
	last      *pipeline.Record
	folder    trace.Folder
	// changes are the lines by which the lock file would change.
	changes *pipeline.Record
}

func (p *berryParser) Read(line *pipeline.Line) formats.Verdict {
	text := line.Text
	number, message, numbered := cutMessageNumber(text)
	isIndented := numbered && scan.Indent(message) > 0
	continues := isIndented && number != 0 && number != frozenLockfile
	switch {
	case strings.HasPrefix(text, "Usage Error: "):
		p.out.EmitLine(line, pipeline.Entry, pipeline.Error)
		return formats.TakeLast
	case p.last != nil && (trace.IsFrame(text) || continues):
		if !numbered {
			message = text
		}
		p.last.Cover(line)
		p.folder.Add(&p.last.Detail, pipeline.Quote{Text: message, Line: line.Number, Weight: pipeline.Clue})
	case line.Blank():
	case !numbered:
		return formats.Leave
	case number == 0:
		return p.readUnnumbered(line, message)
	case number == frozenLockfile && scan.HasPrefix(message, "+", "-"):
		if p.changes == nil {
			p.changes = pipeline.NewRecord(pipeline.Entry, pipeline.Info, "")
		}
		p.changes.Cover(line)
		p.changes.Detail.Add(pipeline.Quote{Text: message, Line: line.Number, Weight: weighChange(message)})
	default:
		p.start(line, berryLevel(number), strings.TrimPrefix(text, arrow)[:len("YN0000:")]+" "+message)
	}
	return formats.Take
}

// weighChange keeps the names of the lock file's entries and their dependencies.
func weighChange(text string) pipeline.Weight {
	if strings.HasPrefix(text[1:], `"`) || strings.HasPrefix(text[1:], "    ") {
		return pipeline.Clue
	}
	return pipeline.Noise
}

func (p *berryParser) start(line *pipeline.Line, level pipeline.Level, text string) {
	p.endMessage()
	if level == pipeline.Info {
		return
	}
	p.last = pipeline.NewRecord(pipeline.Entry, level, text)
	p.last.Cover(line)
	if p.changes != nil {
		p.last.Absorb(p.changes)
		p.changes = nil
	}
}

func (p *berryParser) endMessage() {
	if p.last != nil && p.last.Level == pipeline.Error && len(p.unsettled) < maxUnsettled {
		p.unsettled = append(p.unsettled, p.last)
	} else {
		p.out.Emit(p.last)
	}
	p.last = nil
	p.folder = trace.Folder{}
}

// readUnnumbered reads YN0000, which is Yarn's own progress or a script's output.
func (p *berryParser) readUnnumbered(line *pipeline.Line, message string) formats.Verdict {
	p.endMessage()
	switch {
	case strings.HasPrefix(message, "Failed with errors in "):
		p.Close()
		p.start(line, pipeline.Error, "YN0000: "+message)
		p.last.Role = pipeline.WrapUp
		return formats.TakeLast
	case scan.HasPrefix(message, "Done in ", "Done with warnings in "):
		for _, record := range p.unsettled {
			record.Level = pipeline.Warn
		}
		p.out.EmitLine(line, pipeline.Entry, pipeline.Info)
		return formats.TakeLast
	case message == "" || scan.HasPrefix(message, "┌ ", "└ ", "Yarn ", "@@ ") || p.changes != nil:
		return formats.Take
	}
	return formats.Pass
}

func (p *berryParser) Close() {
	p.endMessage()
	for _, record := range p.unsettled {
		p.out.Emit(record)
	}
	p.unsettled = nil
}
