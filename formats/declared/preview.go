package declared

import (
	"sync"

	"github.com/pith/pith/pipeline"
)

// linesPerPart is enough work to pay for a goroutine, and little enough to share among many cores.
const linesPerPart = 256

// A preview matches coming lines on all cores. Each part of them starts from a
// guess at the state, which the rules soon correct. The parser takes a reading
// only if the guess has turned out right.
type preview struct {
	// parts are in use up to count. The others keep their buffers.
	parts []*part
	count int
	// current is the first part that may hold the parser's line.
	current int
}

// A part is a run of lines that one goroutine matches.
type part struct {
	matcher matcher
	running sync.WaitGroup
	lines   []previewedLine
	// passed counts the lines that the parser has gone past.
	passed int
}

type previewedLine struct {
	number int
	text   string
	// state is the one before the line, or empty if the line has no reading.
	state   string
	reading reading
}

func (p *preview) start(rules []*rule, state string, lines []pipeline.Line) {
	p.stop()
	var last *part
	for i := range lines {
		if lines[i].Lane != lines[0].Lane {
			continue
		}
		if last == nil || len(last.lines) == linesPerPart {
			last = p.addPart(rules)
		}
		last.lines = append(last.lines, previewedLine{number: lines[i].Number, text: lines[i].Text})
	}
	for _, part := range p.parts[:p.count] {
		part.running.Go(func() { part.match(state) })
	}
}

func (p *preview) addPart(rules []*rule) *part {
	if p.count == len(p.parts) {
		p.parts = append(p.parts, &part{matcher: matcher{rules: rules}})
	}
	added := p.parts[p.count]
	p.count++
	added.matcher.reset()
	added.lines = added.lines[:0]
	added.passed = 0
	return added
}

// stop waits for the goroutines, and forgets their work.
func (p *preview) stop() {
	for _, part := range p.parts[:p.count] {
		part.running.Wait()
	}
	p.count = 0
	p.current = 0
}

func (p *part) match(state string) {
	// If a pattern runs away, the parser finds that out when it reads the line itself.
	defer func() { _ = recover() }()
	for i := range p.lines {
		line := &p.lines[i]
		line.reading = p.matcher.read(state, line.text)
		line.state = state
		state = line.reading.nextState
	}
}

// take returns the reading of a line in a state, if there is one.
func (p *preview) take(state string, line *pipeline.Line) (found reading, ok bool) {
	previewed := p.seek(line.Number)
	if previewed == nil || previewed.state != state || previewed.text != line.Text {
		return reading{}, false
	}
	return previewed.reading, true
}

// seek returns the first line that does not come before number, or nil.
func (p *preview) seek(number int) *previewedLine {
	for ; p.current < p.count; p.current++ {
		part := p.parts[p.current]
		part.running.Wait()
		for ; part.passed < len(part.lines); part.passed++ {
			if line := &part.lines[part.passed]; line.number >= number {
				return line
			}
		}
	}
	return nil
}
