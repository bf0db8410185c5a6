package history

import (
	"slices"
	"strconv"

	"github.com/pith/pith/pipeline"
)

const (
	// maxNewLines is how many new lines a report can choose from, and
	// maxOfOneKind how many of them may differ only in numbers.
	maxNewLines  = 200
	maxOfOneKind = 8
	// maxFigures is how many benchmarks and coverage figures are compared.
	maxFigures = 2000
)

// Output is what a history remembers of what was printed. It has no line's text.
type Output struct {
	// Lines holds the hashes of the last run's lines, and Overflow says that there were more.
	Lines    []byte `json:"lines"`
	Overflow bool   `json:"overflow,omitempty"`
	// Green holds the kinds of line of the last run that passed.
	Green []byte `json:"green,omitempty"`
	// Figures are those of the last run.
	Figures []Figure `json:"figures,omitempty"`
}

// A Figure is a benchmark's or a coverage result, as the tool spelled it.
type Figure struct {
	Name string `json:"name"`
	// Values holds each measure by its unit.
	Values map[string]string `json:"values"`
}

func nameOf(figure *pipeline.Figure) string {
	return strconv.Itoa(int(figure.Kind)) + " " + figure.Name + pipeline.Parenthesize(figure.Lane, figure.Scope)
}

// compareOutput finds the lines, counts and figures that the last run did not
// have. It reports whether there may be anything new to read.
func (c *comparison) compareOutput() (isNews bool) {
	changes, last := c.changes, c.history.Output
	changes.BasePassed = c.base.Exit != nil && *c.base.Exit == 0
	if counts := c.base.Counts; !haveSameResults(counts, c.summary.Counts) {
		changes.BaseCounts = &counts
	}
	if last == nil {
		return !changes.Identical
	}
	c.compareFigures(last.Figures)
	if !last.Overflow {
		c.findNewLines(pipeline.HashSetOf(last.Lines))
	}
	isUnknown := (last.Overflow || c.summary.Printed.Overflow) && !changes.Identical
	return isUnknown || changes.BaseCounts != nil || changes.MoreLines+len(changes.NewLines)+changes.Figures > 0
}

func haveSameResults(a, b pipeline.Counts) bool {
	return a.TestCounts == b.TestCounts && a.Errors == b.Errors
}

func (c *comparison) findNewLines(known pipeline.HashSet) {
	changes, ofKind := c.changes, map[uint32]int{}
	for _, line := range c.summary.Printed.Lines {
		if known.Has(line.Hash) {
			continue
		}
		ofKind[line.Kind]++
		if line.Text == "" || len(changes.NewLines) == maxNewLines || ofKind[line.Kind] > maxOfOneKind {
			changes.MoreLines++
			continue
		}
		changes.NewLines = append(changes.NewLines, pipeline.Quote{Text: c.summary.Rewrite(line.Text), Line: line.Line})
	}
}

func (c *comparison) compareFigures(last []Figure) {
	before := make(map[string]map[string]string, len(last))
	for _, figure := range last {
		before[figure.Name] = figure.Values
	}
	for i := range c.summary.Figures.List {
		figure := &c.summary.Figures.List[i]
		values, known := before[nameOf(figure)]
		figure.Changed = !known
		for j := range figure.Measures {
			measure := &figure.Measures[j]
			measure.Was = ""
			if was := values[measure.Unit]; was != measure.String() {
				measure.Was = was
				figure.Changed = true
			}
		}
		if figure.Changed {
			c.changes.Figures++
		}
	}
}

// output returns what to remember of this run, and gives the summary its baseline.
func (c *comparison) output() *Output {
	summary := c.summary
	hashes := make(pipeline.HashSet, len(summary.Printed.Lines))
	for i, line := range summary.Printed.Lines {
		hashes[i] = line.Hash
	}
	slices.Sort(hashes)
	output := &Output{Lines: hashes.Bytes(), Overflow: summary.Printed.Overflow}
	switch last := c.history.Output; {
	case summary.Passed:
		output.Green = summary.Printed.Kinds.Bytes()
	case last != nil:
		output.Green = last.Green
		c.changes.Baseline = pipeline.HashSetOf(last.Green)
	}
	figures := summary.Figures.List
	for i := range min(len(figures), maxFigures) {
		values := map[string]string{}
		for _, measure := range figures[i].Measures {
			values[measure.Unit] = measure.String()
		}
		output.Figures = append(output.Figures, Figure{Name: nameOf(&figures[i]), Values: values})
	}
	return output
}
