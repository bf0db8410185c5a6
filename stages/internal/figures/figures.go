// Package figures finds the results of benchmarks and of coverage. It goes by
// the shape of lines, whichever format reads them.
package figures

import (
	"strings"

	"github.com/pith/pith/internal/words"
	"github.com/pith/pith/pipeline"
)

const (
	// maxFigures bounds the figures of one kind. Totals have as much room again.
	maxFigures = 10_000
	// maxLine is longer than any line of results, and bounds what a figure holds.
	maxLine = 1000
	// maxMeasures leaves room for a benchmark's own metrics.
	maxMeasures = 8
	// maxRanges bounds the runs of lines that are known to state figures.
	maxRanges = 4 * maxFigures
)

// A Reader reads the lines of each batch.
type Reader struct {
	rewrite func(string) string
	figures pipeline.Figures
	// positions says where each figure is in the list.
	positions map[identity]int
	counts    [pipeline.FigureKinds]int
	// blocks holds the open block of each lane, and packages its Go package.
	blocks   map[string]block
	packages map[string]string
	// previous is the text of the line before.
	previous string
	// file is the name of the current one, if there are several.
	file string
}

type identity struct {
	kind              pipeline.FigureKind
	lane, scope, name string
}

// A block reads the lines below a header. It returns the figure of a line, if
// that states one, and whether the line is still part of the block.
type block func(text string) (figure *pipeline.Figure, isInside bool)

// New returns a reader that passes all the text that it keeps through rewrite.
func New(rewrite func(string) string) *Reader {
	return &Reader{rewrite: rewrite, positions: map[identity]int{}, blocks: map[string]block{}, packages: map[string]string{}}
}

// Add reads the lines of a batch.
func (r *Reader) Add(lines []pipeline.Line) {
	for i := range lines {
		line := &lines[i]
		if line.Mark == pipeline.FileStart {
			r.file = line.HeadedFile()
			clear(r.blocks)
			clear(r.packages)
		}
		if line.Continued || len(line.Text) > maxLine {
			r.previous = ""
			continue
		}
		isTestsLine := line.Claimed && line.Token != pipeline.NoToken
		if len(r.blocks) > 0 || !isTestsLine && mayStart(line.Text) {
			r.read(line)
		}
		r.previous = line.Text
	}
	r.previous = strings.Clone(r.previous)
}

// Finish returns the figures.
func (r *Reader) Finish() pipeline.Figures { return r.figures }

// mayStart is the only test that a line of a plain log meets.
func mayStart(text string) bool {
	if text == "" {
		return false
	}
	switch text[0] {
	case 'B', 'F', 'N', 'c', 'o', 'p', 't', '\t', '=':
		return true
	}
	return text[len(text)-1] == '%' || strings.HasSuffix(text, "s]")
}

func (r *Reader) read(line *pipeline.Line) {
	if r.readInBlock(line) {
		return
	}
	if name, ok := strings.CutPrefix(line.Text, "pkg: "); ok {
		r.packages[strings.Clone(line.Lane)] = strings.Clone(name)
		return
	}
	if opened := openBlock(line.Text); opened != nil {
		r.blocks[strings.Clone(line.Lane)] = opened
		r.cover(line)
		return
	}
	if figure := r.figureOf(line); figure != nil {
		r.add(figure, line)
	}
}

func (r *Reader) readInBlock(line *pipeline.Line) bool {
	open := r.blocks[line.Lane]
	if open == nil {
		return false
	}
	figure, isInside := open(line.Text)
	switch {
	case !isInside:
		delete(r.blocks, line.Lane)
	case figure != nil:
		r.add(figure, line)
	default:
		r.cover(line)
	}
	return isInside
}

func openBlock(text string) block {
	switch {
	case strings.HasPrefix(text, "Benchmark "):
		return openBenchmarks(text)
	case strings.HasPrefix(text, "Name (time in "):
		return openPytestBenchmark(text)
	case strings.HasPrefix(text, "Name "):
		return openCoveragePy(text)
	case strings.HasPrefix(text, "File"):
		return openIstanbul(text)
	case strings.HasPrefix(text, "=") && strings.Trim(text, "= ") == "Coverage summary":
		return openIstanbulSummary()
	}
	return nil
}

// figureOf reads the results that need no header.
func (r *Reader) figureOf(line *pipeline.Line) *pipeline.Figure {
	switch text := line.Text; {
	case strings.HasSuffix(text, "s]"):
		return criterion(text, r.previous)
	case strings.HasPrefix(text, "Benchmark"):
		return goBenchmark(text, r.packages[line.Lane])
	case strings.HasPrefix(text, "test ") && strings.Contains(text, " bench:"):
		return libtestBenchmark(text)
	case strings.HasSuffix(text, "%"):
		return goFunctionCoverage(text)
	default:
		return goCoverage(text, r.previous)
	}
}

func (r *Reader) cover(line *pipeline.Line) {
	ranges := r.figures.Lines
	switch last := len(ranges) - 1; {
	case last >= 0 && ranges[last].Last >= line.Number-1:
		ranges[last].Last = line.Number
	case len(ranges) < maxRanges:
		r.figures.Lines = append(r.figures.Lines, pipeline.LineRange{First: line.Number, Last: line.Number})
	}
}

// add folds one run into the figure of its name.
func (r *Reader) add(run *pipeline.Figure, line *pipeline.Line) {
	r.cover(line)
	if len(run.Measures) == 0 {
		return
	}
	id := identity{run.Kind, r.copy(words.Join(", ", r.file, line.Lane)), r.copy(run.Scope), r.copy(run.Name)}
	position, isKnown := r.positions[id]
	if !isKnown {
		if !r.hasRoom(run) {
			r.figures.Dropped[run.Kind]++
			return
		}
		position = len(r.figures.List)
		r.positions[id] = position
		r.counts[run.Kind]++
		r.figures.List = append(r.figures.List, pipeline.Figure{
			Kind: id.kind, Lane: id.lane, Scope: id.scope, Name: id.name, Total: run.Total,
			Lines: pipeline.LineRange{First: line.Number},
		})
	}
	figure := &r.figures.List[position]
	figure.Runs++
	figure.Lines.Last = line.Number
	figure.Note = r.copy(run.Note)
	for _, measure := range run.Measures {
		reading := measure.Low
		reading.Number = r.copy(reading.Number)
		reading.Suffix = r.copy(reading.Suffix)
		addReading(figure, r.copy(measure.Unit), reading)
	}
}

func (r *Reader) hasRoom(figure *pipeline.Figure) bool {
	count := r.counts[figure.Kind]
	return count < maxFigures || figure.Total && count < 2*maxFigures
}

func (r *Reader) copy(text string) string {
	if text == "" {
		return ""
	}
	return r.rewrite(strings.Clone(text))
}
