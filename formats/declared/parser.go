package declared

import (
	"cmp"
	"slices"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/formats/trace"
	"github.com/pith/pith/internal/pattern"
	"github.com/pith/pith/pipeline"
)

// A parser applies a definition's rules to the lines of one stretch.
type parser struct {
	*definition
	out    *formats.Output
	state  string
	fields fields
	// line is the one being read.
	line    *pipeline.Line
	subject pattern.Subject
	// guard is set if the format is untrusted, and trace if it is being tried.
	guard *guard
	trace func(Step)

	// run is nil until a rule speaks of tests.
	run *testrun.Run
	// At most one of test and diagnostic is set: the one that further lines are about.
	test       *testrun.Test
	diagnostic *pipeline.Record
	folder     trace.Folder
	// errors and warnings count the diagnostics since the tool last gave their total.
	errors, warnings int
	// sawError and isOver say that an error or a rule has explained why no test followed a runner's banner.
	sawError, isOver bool
	// held gathers the account of a failure that the runner names afterwards.
	held *testrun.Test
	// stepAccounts has the explained failures by each key that theirs may extend with steps.
	stepAccounts map[string]*testrun.Test
}

func newParser(definition *definition, out *formats.Output) *parser {
	if slices.ContainsFunc(definition.Rules, (*rule).startsOver) {
		out.StartOver()
	}
	return &parser{definition: definition, out: out, state: firstState, fields: newFields(definition.Remember)}
}

func (p *parser) Read(line *pipeline.Line) formats.Verdict {
	p.line = line
	p.subject.Reset(line.Text)
	p.fields.nextLine()
	verdict, matched := p.applyRules()
	switch {
	case matched:
		p.isOver = verdict == formats.TakeLast || verdict == formats.Leave
		return verdict
	case line.Blank():
		p.show(pipeline.Noise)
		return formats.Take
	case p.state != firstState:
		p.state = firstState
		return p.Read(line)
	}
	p.setAside()
	if p.leavesUnmatched() {
		return formats.Leave
	}
	return formats.Pass
}

func (d *definition) leavesUnmatched() bool {
	if d.Otherwise.name == "" {
		return d.Family != pipeline.Tests
	}
	return d.Otherwise.name == actionLeave
}

func (p *parser) applyRules() (verdict formats.Verdict, matched bool) {
	for _, rule := range p.Rules {
		if !rule.holdsIn(p.state) || !rule.capture(&p.subject, &p.fields) {
			continue
		}
		matched = true
		verdict = rule.verdict()
		if len(rule.Set) > 0 {
			p.fields.fill(rule.Set)
		}
		p.perform(rule, cmp.Or(rule.Do.name, actionIgnore))
		p.state = cmp.Or(rule.Then, p.state)
		if !rule.Continue {
			break
		}
	}
	return verdict, matched
}

func (r *rule) holdsIn(state string) bool { return len(r.In) == 0 || slices.Contains(r.In, state) }

func (r *rule) matches(text string) bool {
	return r.Match.matches(text) || slices.ContainsFunc(r.Or, func(other *expression) bool { return other.matches(text) })
}

func (r *rule) capture(line *pattern.Subject, fields *fields) bool {
	return r.Match.capture(line, fields) || slices.ContainsFunc(r.Or, func(other *expression) bool { return other.capture(line, fields) })
}

func (r *rule) verdict() formats.Verdict {
	switch {
	case r.Do.takesLine() && r.Last:
		return formats.TakeLast
	case r.Do.takesLine():
		return formats.Take
	case r.Do.name == actionLeave || r.Last:
		return formats.Leave
	}
	return formats.Pass
}

// setAside ends the failure or diagnostic that further lines would be about.
func (p *parser) setAside() {
	p.emitDiagnostic()
	p.test = nil
}

// show adds the line to the last failure or diagnostic. Without one, what would be shown is a log entry.
func (p *parser) show(weight pipeline.Weight) {
	text := cmp.Or(p.fields.get("text"), p.line.Text)
	switch {
	case p.test != nil:
		p.test.Show(p.line, text, weight)
	case p.diagnostic != nil:
		p.diagnostic.Cover(p.line)
		p.folder.Add(&p.diagnostic.Detail, pipeline.Quote{Text: text, Line: p.line.Number, Weight: weight})
	case weight != pipeline.Noise:
		p.out.EmitLine(p.line, pipeline.Entry, pipeline.Unrated)
	}
}

// place says where the last failure or diagnostic is, unless that is known.
func (p *parser) place() {
	record := p.diagnostic
	if p.test != nil {
		record = &p.test.Record
	}
	if record == nil {
		return
	}
	record.Cover(p.line)
	if record.Place.File == "" {
		record.Place = p.fields.place()
	}
}

func (p *parser) Close() {
	p.setAside()
	p.emitHeld()
	announcesEnd := slices.ContainsFunc(p.Rules, (*rule).endsRun)
	switch {
	case p.run == nil:
		// A tool that also builds may have been asked for no tests.
		owesTests := announcesEnd && p.Family == pipeline.Tests && p.Also == ""
		if owesTests && !p.sawError && !p.isOver {
			p.out.CutOff()
		}
	case announcesEnd:
		p.run.Close()
	default:
		p.run.End(pipeline.Ending{}) // The runner says nothing at its end.
	}
}

func (r *rule) endsRun() bool { return r.Do.name == "end" || r.Do.name == "totals" }

func (r *rule) startsOver() bool { return r.Do.name == actionStartOver }

func (p *parser) startOver() {
	p.setAside()
	p.emitHeld()
	if p.run != nil {
		p.run.Flush()
	}
	p.out.StartOver()
	p.run = nil
	p.stepAccounts = nil
	p.errors = 0
	p.warnings = 0
	p.sawError = false
}
