package stages

import (
	"strings"

	"github.com/pith/pith/pipeline"
)

// A round is what one compilation of a watch mode has added, in case it is withdrawn.
type round struct {
	groups []*group
	tests  pipeline.TestCounts
}

func (g *grouper) roundOf(stretch *pipeline.Stretch) *round {
	if stretch == nil || stretch.Round == 0 {
		return nil
	}
	if g.rounds[stretch] == nil {
		g.rounds[stretch] = &round{}
	}
	return g.rounds[stretch]
}

// state acts on a record that is about its stretch.
func (g *grouper) state(record *pipeline.Record) {
	switch {
	case record.Ending != nil:
		g.countTests(record.Stretch, record.Ending.Unnamed)
		g.lastTest = max(g.lastTest, record.Ending.Line)
		g.roll.end(record, g.copy(record.Ending.Scope))
	case record.Outline != nil:
		g.outline(record.Outline)
	case record.Event == pipeline.Opened:
		g.summary.Tools = append(g.summary.Tools, record.Stretch.Tool)
	case record.Event == pipeline.CutOff:
		g.summary.CutOff = true
	case record.Event == pipeline.Superseded:
		g.withdraw(g.roundOf(record.Stretch))
		delete(g.rounds, record.Stretch)
	}
}

func (g *grouper) withdraw(round *round) {
	tests := round.tests
	g.summary.Counts.Add(pipeline.TestCounts{Passed: -tests.Passed, Failed: -tests.Failed, Skipped: -tests.Skipped})
	bulk := g.bulkOf(pipeline.Info)
	for _, withdrawn := range round.groups {
		g.kinds[withdrawn.Level]--
		delete(g.byKey, withdrawn.key)
		bulk.merge(withdrawn)
		g.slots[withdrawn.slot] = bulk
	}
}

// maxOutlines bounds the stretches of content that a report draws on. The
// lines of further ones are still counted.
const maxOutlines = 200

func (g *grouper) outline(outline *pipeline.Outline) {
	if len(g.summary.Outlines) < maxOutlines {
		outline.Headline = g.copy(outline.Headline)
		g.maskNode(outline.Root)
		g.summary.Outlines = append(g.summary.Outlines, outline)
	}
}

func (g *grouper) maskNode(node *pipeline.Node) {
	if node == nil {
		return
	}
	node.Text = g.mask(strings.Clone(node.Text))
	node.Longer = g.mask(strings.Clone(node.Longer))
	for _, child := range node.Children {
		g.maskNode(child)
	}
}
