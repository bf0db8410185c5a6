package pith

import (
	"fmt"
	"strings"
	"time"

	"github.com/pith/pith/internal/store"
	"github.com/pith/pith/internal/words"
	"github.com/pith/pith/pipeline"
)

const (
	// A name takes at most maxPeekName bytes, and a small budget's share.
	maxPeekName   = 120
	peekNameShare = 12
	// minPeekReport is what the heading leaves of the budget, for a header, counts and the unfinished line.
	minPeekReport = 256
)

func (p *peek) clipped(name string) string {
	return pipeline.Clip(strings.Join(strings.Fields(name), " "), min(maxPeekName, p.options.Budget/peekNameShare))
}

// heading is the line that says which command it is, what has become of it, and then the notes.
func (p *peek) heading(notes ...string) string {
	state := "is still running after " + since(p.run.Started)
	switch p.state() {
	case Killed:
		state = "started " + since(p.run.Started) + " ago, and pith was killed before its report"
	case Ended:
		exit := p.run.End.Exit
		state = fmt.Sprintf("ended %s ago with exit status %d%s", since(p.run.End.Time), exit.Code, pipeline.Parenthesize(exit.Reason))
	case Running:
	}
	var failed string
	if p.cursor.Failed {
		failed = "an earlier peek showed failed tests"
	}
	line := fmt.Sprintf("[pith] `%s` %s", p.clipped(p.run.Command), words.Join("; ", state, words.Join("; ", notes...), failed, p.othersNote()))
	return pipeline.Clip(line, p.options.Budget-minPeekReport) + "\n"
}

func since(moment time.Time) string { return max(time.Since(moment), 0).Round(time.Second).String() }

func (p *peek) othersNote() string {
	const maxNamed = 3
	var running []string
	for _, run := range p.others {
		if run.IsRunning {
			running = append(running, fmt.Sprintf("`%s` (key %s)", p.clipped(run.Command), run.ID))
		}
	}
	if len(running) == 0 {
		return ""
	}
	named := running[:min(len(running), maxNamed)]
	return "also running: " + words.Join(", ", strings.Join(named, ", "), words.IfAny(len(running)-len(named), "more"))
}

func endedNote(end *store.LiveEnd) string {
	if end.Ref == "" {
		return "its output is not stored"
	}
	return "all its output is in [ref " + end.Ref + "]"
}

func (p *peek) nothingNewNote() string {
	if p.end() == 0 {
		return "it has printed nothing"
	}
	return "nothing new since the last peek"
}

// newsText puts the report of a part between the heading and the unfinished line, all within the budget.
// The part's report becomes the one that fits there.
func (p *peek) newsText(part *part, run PeekedRun) (string, error) {
	var dropped, current string
	if run.DroppedBytes > 0 {
		dropped = words.Size(run.DroppedBytes) + " of older output was dropped"
	}
	if tests := part.runningTests; len(tests) > 0 {
		current = words.Join(" and ", "now in "+p.clipped(p.options.shown(tests[len(tests)-1])), words.IfAny(len(tests)-1, "more"))
	}
	heading := p.heading(dropped, p.extentNote(part), current)
	var footer string
	unfinished := p.clipped(p.options.shownLastLine(p.output.Text))
	if unfinished != "" && !part.report.Binary {
		footer = "[pith] unfinished last line: " + unfinished + "\n"
	}
	page, err := part.job.view.Fit(part.report.Summary, p.options.Budget-len(heading)-len(footer)-len("\n"))
	if err != nil {
		return "", err
	}
	part.report = page.Report()
	text := strings.TrimSuffix(part.report.Text, "\n") + "\n"
	if strings.HasSuffix(strings.TrimSpace(text), unfinished) {
		return heading + text, nil
	}
	return heading + text + footer, nil
}

// extentNote says which part of the output the report is of.
func (p *peek) extentNote(part *part) string {
	if p.cursor.Seen == 0 {
		return ""
	}
	fresh := p.from(p.cursor.Seen)
	if fresh == "" {
		return "this was unfinished at the last peek"
	}
	repeated := strings.Count(part.text[:len(part.text)-len(fresh)], "\n")
	note := words.Size(int64(len(fresh))) + " since the last peek"
	if repeated > 0 {
		note += ", read with the " + words.Count(repeated, "line") + " before"
	}
	return note
}
