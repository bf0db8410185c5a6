package htmlpage

import (
	"slices"
	"strings"

	"github.com/pith/pith/internal/history"
	"github.com/pith/pith/internal/words"
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/sinks"
)

const (
	// MaxSize is the most bytes in a report's page.
	MaxSize = 5_000_000
	// MaxExcerpt is the most bytes of input that one reference unfolds to.
	MaxExcerpt = 1_000_000
	// firstRoom is the bytes of input that all references share. It leaves room for the usual markup.
	firstRoom = MaxSize / 2
	// maxMore is how many entries of a section are folded beyond those that the budget opens.
	maxMore = 300
)

// Options are what a report's page has beside the report.
type Options struct {
	// Title is the command, masked.
	Title string
	// History, if set, gives the page its grid.
	History *history.History
	// Unfold, if set, returns the lines of references, within about room bytes of input.
	// A reference that it does not answer stays text.
	Unfold func(refs []string, room int64) (map[string]*Excerpt, error)
	// Note says why there is no Unfold, and IsOriginalLost that the report's references lead nowhere.
	Note           string
	IsOriginalLost bool
}

// A reportPage is what the template "report" shows.
type reportPage struct {
	Verdict, Outcome, Title string
	Bar                     []segment
	Lead, Changes, Footer   []line
	Sections                []section
	History                 *historyView
	Notices, Notes          []string
}

// A segment is a part of the bar of test results, in thousandths.
type segment struct {
	Class       string
	From, Width int
}

type section struct {
	Title, Count, Class string
	Lines               []line
	Entries, More       []entry
	MoreLabel           string
}

type entry struct {
	// Times is "x12" for a repeated entry, and Standing what history says of it.
	Times, Heading, Standing, StandingClass string
	Lines                                   []line
}

type line struct {
	Label, Class, Text string
	Folds              []fold
}

type fold struct {
	Ref, Label, LeftOut string
	Lines               []SourceLine
}

// Report returns the page of an allocated report, in at most [MaxSize] bytes.
func Report(page *sinks.Page, options Options) (string, error) {
	parts := page.Parts()
	for room := int64(firstRoom); ; room /= 4 {
		b := &builder{Options: options, summary: page.Summary, maxMore: int(maxMore * room / firstRoom)}
		b.build(parts) // This finds the references.
		if options.Unfold != nil {
			var err error
			b.excerpts, err = options.Unfold(b.refs, room)
			if err != nil {
				b.excerpts = nil
				b.Note = "References do not unfold: " + err.Error() + "."
			}
		}
		text, err := execute("report", b.build(parts))
		if err != nil || len(text) <= MaxSize || room == 0 {
			return text, err
		}
	}
}

// A builder turns the lines of a report into what the template shows.
type builder struct {
	Options
	summary  *pipeline.Summary
	maxMore  int
	refs     []string
	excerpts map[string]*Excerpt
}

func (b *builder) build(parts sinks.Parts) *reportPage {
	page := &reportPage{
		Verdict: parts.Verdict, Title: pipeline.Clip(b.Title, pipeline.MaxText), Bar: barOf(b.summary.Counts.TestCounts),
		Notices: b.summary.Notices, Notes: b.notes(),
	}
	switch {
	case b.summary.Failed():
		page.Outcome = "fail"
	case b.summary.Passed:
		page.Outcome = "pass"
	}
	for _, source := range parts.Lead {
		switch style := source.Style; {
		case style.Change != "":
			change := b.line(source, style.Change+": ")
			change.Label = style.Change
			change.Class = classOfNews(style.Change)
			if len(parts.Sections) > 0 {
				change.Folds = nil // Its entry below has the same.
			}
			page.Changes = append(page.Changes, change)
		case style.IsComparison:
			comparison := b.line(source, "")
			comparison.Class = "prose"
			page.Changes = append(page.Changes, comparison)
		case !style.IsFirstRun:
			page.Lead = append(page.Lead, b.line(source, ""))
		}
	}
	// The header's fold holds the whole input, and would push the counts out of sight.
	if len(page.Lead) > 0 && len(page.Lead[0].Folds) > 0 {
		page.Lead = append(page.Lead[1:], page.Lead[0])
	}
	for _, part := range parts.Sections {
		page.Sections = append(page.Sections, b.section(part))
	}
	if parts.Whole != "" {
		page.Sections = append(page.Sections, section{Title: "Output", Lines: []line{{Text: strings.TrimSuffix(parts.Whole, "\n")}}})
	}
	for _, source := range parts.Footer {
		page.Footer = append(page.Footer, b.omission(source))
	}
	if b.History != nil && len(b.History.Runs) > 1 {
		page.History = viewOf(b.History)
	}
	return page
}

// omission makes a line of the footer the label of its own fold.
func (b *builder) omission(source sinks.Line) line {
	l := b.line(source, "not shown: ")
	if len(l.Folds) == 1 {
		l.Folds[0].Label = l.Text
		l.Text = ""
	}
	return l
}

func barOf(counts pipeline.TestCounts) (bar []segment) {
	const whole, thinnest = 1000, 6
	total := counts.Failed + counts.Skipped + counts.Passed
	from := 0
	add := func(class string, count int) {
		if count > 0 {
			bar = append(bar, segment{Class: class, From: from, Width: whole - from})
			from = min(from+max(count*whole/total, thinnest), whole-thinnest)
		}
	}
	add("fail", counts.Failed)
	add("skip", counts.Skipped)
	add("pass", counts.Passed)
	return bar
}

// classOfNews returns the style for a word of history's, or "" for any other text.
func classOfNews(word string) string {
	switch word {
	case "new":
		return "fail"
	case "fixed", "gone", "gone warning":
		return "pass"
	case "changed", "flaky", "intermittent", "new warning":
		return "warn"
	case "not run":
		return "skip"
	}
	return ""
}

func (b *builder) notes() (notes []string) {
	if b.Note != "" {
		notes = append(notes, b.Note)
	}
	cut, hasLongLine := 0, false
	for _, excerpt := range b.excerpts {
		hasLongLine = hasLongLine || excerpt.HasLongLine
		if excerpt.LeftOut > 0 {
			cut++
		}
	}
	if cut > 0 {
		notes = append(notes, "A page has at most "+words.Size(MaxSize)+", and "+words.Size(MaxExcerpt)+" for one reference, so this one leaves out the middle of "+
			words.Count(cut, "reference")+".")
	}
	if hasLongLine {
		notes = append(notes, "Unfolded lines are cut at "+words.Number(pipeline.MaxText)+" bytes.")
	}
	if cut > 0 || hasLongLine {
		notes = append(notes, "On the machine that has the store, “pith expand REF” prints all of a reference.")
	}
	return notes
}

func (b *builder) section(part sinks.Section) section {
	title := b.line(part.Title, "")
	s := section{Title: strings.TrimSuffix(title.Text, ":"), Lines: b.lines(part.Lines, "")}
	style := part.Title.Style
	name := strings.TrimSuffix(s.Title, pipeline.Parenthesize(style.Count))
	// A title that names a file or a flag keeps its spelling.
	if style.IsTitle && name != "" && name == strings.ToUpper(name) {
		s.Title = name[:1] + strings.ToLower(name[1:])
		s.Count = style.Count
	}
	switch s.Title {
	case "Failed", "Errors":
		s.Class = "fail"
	case "Warnings":
		s.Class = "warn"
	}
	if len(title.Folds) > 0 {
		s.Lines = append(s.Lines, line{Folds: title.Folds})
	}
	for _, lines := range part.Entries {
		s.Entries = append(s.Entries, b.entry(lines))
	}
	for _, lines := range part.More[:min(len(part.More), b.maxMore)] {
		s.More = append(s.More, b.entry(lines))
	}
	s.MoreLabel = "Show " + words.Number(len(s.More))
	if len(s.Entries) > 0 {
		s.MoreLabel += " more"
	}
	return s
}

// entry puts the heading's reference last, so that its lines unfold below the message.
func (b *builder) entry(sources []sinks.Line) entry {
	if len(sources) == 0 {
		return entry{}
	}
	first, style := b.line(sources[0], sinks.Bullet), sources[0].Style
	e := entry{Times: style.Count, Heading: first.Text, Lines: b.lines(sources[1:], "    ")}
	if style.Count != "" {
		e.Heading = strings.TrimPrefix(e.Heading, "x"+style.Count+" ")
	}
	if heading, isAtEnd := strings.CutSuffix(e.Heading, style.Standing); isAtEnd {
		e.Heading = heading
		e.Standing = strings.Trim(style.Standing, " ()")
		e.StandingClass = classOfNews(e.Standing)
	}
	if len(first.Folds) > 0 {
		e.Lines = append(e.Lines, line{Folds: first.Folds})
	}
	return e
}

func (b *builder) lines(sources []sinks.Line, prefix string) (lines []line) {
	for _, source := range sources {
		lines = append(lines, b.line(source, prefix))
	}
	return lines
}

// line makes folds of a line's references, and drops a prefix that the page has no use for.
func (b *builder) line(source sinks.Line, prefix string) line {
	b.want(source.LeftOut)
	if whole, unfolds := b.fold(source.LeftOut); unfolds {
		return line{Folds: []fold{whole}}
	}
	var l line
	for _, piece := range source.Pieces {
		b.want(piece.Ref)
		f, unfolds := b.fold(piece.Ref)
		switch {
		case unfolds:
			l.Folds = append(l.Folds, f)
		case piece.Ref == "" || !b.IsOriginalLost:
			l.Text += piece.Text
		}
	}
	l.Text = strings.TrimPrefix(l.Text, prefix)
	return l
}

// fold returns the fold of a reference, if its lines are known.
func (b *builder) fold(ref string) (_ fold, unfolds bool) {
	excerpt := b.excerpts[ref]
	if excerpt == nil || len(excerpt.Lines) == 0 {
		return fold{}, false
	}
	return fold{Ref: ref, Label: excerpt.label(), Lines: excerpt.Lines, LeftOut: words.Size(excerpt.LeftOut)}, true
}

// want notes a reference for Unfold.
func (b *builder) want(ref string) {
	if ref != "" && !slices.Contains(b.refs, ref) {
		b.refs = append(b.refs, ref)
	}
}
