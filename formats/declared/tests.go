package declared

import (
	"cmp"

	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/pipeline"
)

// tests returns the run, for an action that turns to another test.
func (p *parser) tests() *testrun.Run {
	p.setAside()
	if p.run == nil {
		p.run = testrun.New(p.out, testrun.Options{
			Retries: p.Retries, CountsRetriesOnce: p.CountsRetriesOnce, ExplainsAll: p.ExplainsAll, SubtestSeparator: p.SubtestSeparator,
		})
	}
	return p.run
}

func (p *parser) testID() testrun.ID {
	id := testrun.ID{Scope: p.fields.get("scope"), Name: p.fields.get("name"), Key: p.fields.get("key")}
	if id.Name == "" && id.Key == "" {
		id.Name = p.line.Text
	}
	return id
}

func (p *parser) start() {
	p.test = p.tests().Start(p.line, p.testID())
}

// output turns to a test that is running or has failed, or else starts it.
func (p *parser) output() {
	run, id := p.tests(), p.testID()
	p.test = run.Find(id)
	if p.test == nil {
		p.test = run.Start(p.line, id)
	}
	p.test.Cover(p.line)
	p.addMessage()
}

func (p *parser) result(level pipeline.Level) {
	p.emitHeld()
	p.tests().Result(p.line, p.testID(), level)
}

// describe gives a failure what was held for it, and what its line says.
func (p *parser) describe(failed *testrun.Test) {
	p.test = failed
	if p.held != nil {
		failed.Place = cmp.Or(failed.Place, p.held.Place)
		failed.Absorb(p.held)
		p.held = nil
	}
	if note := p.fields.get("note"); note != "" {
		failed.Note = pipeline.Copy(note)
	}
	p.addMessage()
}

func (p *parser) addMessage() {
	p.place()
	if message := p.fields.get("message"); message != "" {
		p.test.Show(p.line, message, pipeline.Cause)
	}
}

// hold begins or resumes an account that belongs to the next failure.
func (p *parser) hold() {
	run := p.tests()
	if p.held == nil {
		p.held = run.Unowned()
	}
	p.test = p.held
	p.test.Cover(p.line)
	p.addMessage()
}

func (p *parser) discard() {
	p.setAside()
	if p.held != nil {
		p.run.Drop(p.held)
		p.held = nil
	}
}

func (p *parser) totalPasses() {
	run := p.tests()
	run.Totals(pipeline.TestCounts{Passed: run.Counted().Passed})
}

// emitHeld makes an error of an account that no failure has followed, if it has a cause.
func (p *parser) emitHeld() {
	held := p.held
	if held == nil {
		return
	}
	p.held = nil
	p.test = nil
	for i, quote := range held.Detail.Quotes {
		if quote.Weight != pipeline.Cause {
			continue
		}
		held.Role = pipeline.Entry
		held.Level = pipeline.Error
		held.Text = quote.Text
		held.Detail.Quotes = held.Detail.Quotes[i+1:]
		p.out.Emit(&held.Record)
		return
	}
}

func (p *parser) end(ending pipeline.Ending) {
	p.emitHeld()
	run := p.tests()
	if p.fields.hasCounts() {
		run.Totals(p.fields.counts())
	}
	ending.Scope = pipeline.Copy(p.fields.get("scope"))
	run.End(ending)
}
