package declared

import (
	"cmp"
	"slices"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/formats/trace"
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
	matcher matcher
	preview preview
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
	return &parser{
		definition: definition, out: out, state: firstState,
		fields: newFields(definition.Remember), matcher: matcher{rules: definition.Rules},
	}
}

func (p *parser) Preview(lines []pipeline.Line) { p.preview.start(p.Rules, p.state, lines) }

func (p *parser) Read(line *pipeline.Line) formats.Verdict {
	reading, isPreviewed := p.preview.take(p.state, line)
	if !isPreviewed {
		p.matcher.reset()
		reading = p.matcher.read(p.state, line.Text)
	}
	p.line = line
	p.state = reading.nextState
	p.fields.nextLine()
	if len(reading.hits) > 0 {
		verdict := p.apply(reading.hits)
		p.isOver = verdict == formats.TakeLast || verdict == formats.Leave
		return verdict
	}
	if line.Blank() {
		p.show(pipeline.Noise)
		return formats.Take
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

func (p *parser) apply(hits []hit) (verdict formats.Verdict) {
	for _, hit := range hits {
		for _, group := range hit.groups {
			p.fields.set(group.name, group.value)
		}
		if len(hit.rule.Set) > 0 {
			p.fields.fill(hit.rule.Set)
		}
		p.perform(hit.rule, cmp.Or(hit.rule.Do.name, actionIgnore))
		verdict = hit.rule.verdict()
	}
	return verdict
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
	p.preview.stop()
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

func (r *rule) startsOver() bool {
	return r.Do.name == actionStartOver || r.Do.name == actionMayStartOver
}

func (p *parser) startRound(startOver func()) {
	p.setAside()
	p.emitHeld()
	if p.run != nil {
		p.run.Flush()
	}
	startOver()
	p.run = nil
	p.stepAccounts = nil
	p.errors = 0
	p.warnings = 0
	p.sawError = false
}
