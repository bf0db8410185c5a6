package group

import (
	"strings"

	"github.com/pith/pith/pipeline"
)

// maxOutlines bounds the stretches of content that a report draws on. The
// lines of further ones are still counted.
const maxOutlines = 200

func toolOf(record *pipeline.Record) *pipeline.Tool {
	if record.Stretch == nil {
		return nil
	}
	return record.Stretch.Tool
}

// readStatement acts on a record that is about its stretch.
func (g *Grouper) readStatement(record *pipeline.Record) {
	switch {
	case record.Ending != nil:
		g.countTests(record.Stretch, record.Ending.Unnamed)
		if isTrusted(record) {
			g.noteTestLine(record.Ending.Line)
		}
		g.tests.end(record, g.copyName(record.Ending.Scope))
	case record.Unprinted != nil:
		g.summary.Unprinted.Errors += record.Unprinted.Errors
		g.summary.Unprinted.Warnings += record.Unprinted.Warnings
	case record.Outline != nil:
		g.addOutline(record.Outline, toolOf(record))
	case record.Event == pipeline.Opened && toolOf(record) != nil:
		g.summary.Tools = append(g.summary.Tools, toolOf(record))
	case record.Event == pipeline.CutOff:
		g.summary.CutOff = true
		if input := g.input(); input != nil {
			input.CutOff = true
		}
	case record.Event == pipeline.FileStarted:
		g.startInput(record.Note)
	case record.Event == pipeline.Superseded, record.Event == pipeline.Withdrawn:
		g.withdraw(record.Stretch)
	case record.Event == pipeline.MaybeSuperseded:
		g.doubt(record.Stretch)
	}
}

func (g *Grouper) addOutline(outline *pipeline.Outline, tool *pipeline.Tool) {
	if len(g.summary.Outlines) < maxOutlines {
		outline.Headline = g.copy(outline.Headline)
		g.rewriteTree(outline.Root)
		if findings := outline.Findings; findings != nil {
			findings.Tool = tool
			g.rewriteTree(findings.Outline.Root)
		}
		g.summary.Outlines = append(g.summary.Outlines, outline)
	}
}

func (g *Grouper) rewriteTree(node *pipeline.Node) {
	if node == nil {
		return
	}
	node.Text = g.options.Rewrite(strings.Clone(node.Text))
	node.Longer = g.options.Rewrite(strings.Clone(node.Longer))
	node.Close = g.options.Rewrite(strings.Clone(node.Close))
	for _, child := range node.Children {
		g.rewriteTree(child)
	}
}
