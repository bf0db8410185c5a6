package stages

import (
	"strings"

	"github.com/pith/pith/pipeline"
)

const (
	// minEndLines is how many first and last lines are kept at least.
	minEndLines = 60
	// shortLine is the length of line at which the kept ends fill any budget.
	shortLine = 40
)

// A scene keeps the lines that a report may show as they stood: the whole of a
// small input, its ends, the kept lines, and the end of each step that failed.
type scene struct {
	pipeline.Scene
	budget, endLines int
	mask             func(string) string
	stamps           bool
	recent           recent
	job              job

	bytes int64
	lines int

	whole     strings.Builder
	keptBytes int
}

func newScene(options GroupOptions, mask func(string) string) *scene {
	s := &scene{
		Scene:    pipeline.Scene{Fits: true},
		budget:   options.Budget,
		endLines: max(minEndLines, options.Budget/shortLine, min(options.EndLines, options.Budget)),
		mask:     mask,
		stamps:   options.Stamps,
	}
	s.recent = recent{maxLines: max(recentLines, s.endLines), maxBytes: int64(max(recentBytes, 4*options.Budget))}
	s.job = job{recent: &s.recent, step: step{first: 1}}
	return s
}

// add reads a batch's lines, and takes over the duty to release it.
func (s *scene) add(batch *pipeline.Batch) {
	s.recent.add(batch)
	for i := range batch.Lines {
		line := &batch.Lines[i]
		if s.Fits || len(s.Head) < s.endLines {
			s.addToHead(line)
		}
		if line.Kept && s.keptBytes < 2*s.budget && !line.Continued {
			s.Kept = append(s.Kept, s.quote(line))
			s.keptBytes += min(len(line.Text)+1, shortLine)
		}
		if line.Mark != pipeline.NoMark {
			s.job.mark(line)
		}
	}
	if count := len(batch.Lines); count > 0 {
		s.bytes = batch.Lines[count-1].Span.End
		s.lines = batch.Lines[count-1].Number
	}
	s.recent.trim(batch)
}

func (s *scene) quote(line *pipeline.Line) pipeline.Quote {
	text := line.Whole
	if !s.stamps {
		text = line.Unlaned().Text
	}
	return pipeline.Quote{Text: s.mask(pipeline.Copy(text)), Line: line.Number}
}

func (s *scene) addToHead(line *pipeline.Line) {
	if len(s.Head) < s.endLines && !line.Continued {
		s.Head = append(s.Head, s.quote(line))
	}
	s.Fits = s.Fits && s.whole.Len()+len(line.Whole) <= s.budget
	if s.Fits {
		s.whole.WriteString(line.Whole)
		if line.Ended {
			s.whole.WriteByte('\n')
		}
	}
}

func (s *scene) finish() pipeline.Scene {
	if s.Fits {
		var whole strings.Builder
		for line := range strings.Lines(s.whole.String()) {
			text, ended := strings.CutSuffix(line, "\n")
			whole.WriteString(s.mask(text))
			if ended {
				whole.WriteByte('\n')
			}
		}
		s.Whole = whole.String()
		s.Fits = whole.Len() <= s.budget
	}
	for _, line := range s.recent.lines(pipeline.LineRange{First: s.lines - s.endLines + 1, Last: s.lines}) {
		s.Tail = append(s.Tail, s.quote(line))
	}
	s.job.finish(s.lines)
	s.recent.release()
	s.Job = s.mask(s.job.name)
	s.Framed = s.job.framed
	for _, failure := range s.job.failures {
		s.Failures = append(s.Failures, pipeline.Step{Name: s.mask(failure.name), Lines: failure.lines()})
	}
	return s.Scene
}
