package htmlpage

import (
	"slices"
	"strings"

	"github.com/pith/pith/internal/history"
	"github.com/pith/pith/internal/lazy"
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
	for _, text := range parts.Lead {
		label, rest, _ := strings.Cut(text, ": ")
		switch class := classOfNews(label); {
		case class != "":
			change := b.line(rest)
			change.Label = label
			change.Class = class
			if len(parts.Sections) > 0 {
				change.Folds = nil // Its entry below has the same.
			}
			page.Changes = append(page.Changes, change)
		case strings.HasPrefix(text, "run ") && strings.Contains(text, "; since "):
			page.Changes = append(page.Changes, line{Text: text, Class: "prose"})
		case strings.HasSuffix(text, "; nothing earlier to compare with"):
		default:
			page.Lead = append(page.Lead, b.line(text))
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
	for _, text := range parts.Footer {
		page.Footer = append(page.Footer, b.omission(text))
	}
	if b.History != nil && len(b.History.Runs) > 1 {
		page.History = viewOf(b.History)
	}
	return page
}

// omission makes a line of the footer the label of its own fold.
func (b *builder) omission(text string) line {
	l := b.line(strings.TrimPrefix(text, "not shown: "))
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

var sectionTitle = lazy.Regexp(`^([A-Z][A-Z ]*[A-Z])(?: \((.*)\))?$`)

func (b *builder) section(part sinks.Section) section {
	title := b.line(part.Title)
	s := section{Title: strings.TrimSuffix(title.Text, ":"), Lines: b.lines(part.Lines)}
	if match := sectionTitle().FindStringSubmatch(s.Title); match != nil {
		s.Title = match[1][:1] + strings.ToLower(match[1][1:])
		s.Count = match[2]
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

var heading = lazy.Regexp(`(?s)^(?:x([\d,]+) )?(.*?)(?: \((new|changed|flaky|intermittent|(?:failing|recurring) for [\d,]+ runs)\))?$`)

// entry puts the heading's reference last, so that its lines unfold below the message.
func (b *builder) entry(texts []string) entry {
	if len(texts) == 0 {
		return entry{}
	}
	first := b.line(strings.TrimPrefix(texts[0], sinks.Bullet))
	match := heading().FindStringSubmatch(first.Text)
	e := entry{Times: match[1], Heading: match[2], Standing: match[3], StandingClass: classOfNews(match[3])}
	if b.summary.Changes == nil && e.Standing != "" { // Without a history, these are the output's own words.
		e = entry{Times: e.Times, Heading: e.Heading + " (" + e.Standing + ")"}
	}
	for _, text := range texts[1:] {
		e.Lines = append(e.Lines, b.line(strings.TrimPrefix(text, "    ")))
	}
	if len(first.Folds) > 0 {
		e.Lines = append(e.Lines, line{Folds: first.Folds})
	}
	return e
}

func (b *builder) lines(texts []string) (lines []line) {
	for _, text := range texts {
		lines = append(lines, b.line(text))
	}
	return lines
}

var (
	reference = lazy.Regexp(` \[ref ([0-9a-f]+(?::[^\]]*)?)\]|, ref ([0-9a-f]+)`)
	longGap   = lazy.Regexp(`^ *` + pipeline.Ellipsis + ` (L\d+-\d+)$`)
)

// line takes the references to this run's input out of a text, and makes folds of them.
// The input cannot forge one, since their ID is its hash.
func (b *builder) line(text string) line {
	var l line
	if gap := longGap().FindStringSubmatch(text); gap != nil && b.addFold(&l, b.summary.Ref+":"+gap[1]) {
		return l
	}
	l.Text = reference().ReplaceAllStringFunc(text, func(found string) string {
		match := reference().FindStringSubmatch(found)
		ref := match[1] + match[2]
		id, _, _ := strings.Cut(ref, ":")
		if id == b.summary.Ref && (b.IsOriginalLost || b.addFold(&l, ref)) {
			return ""
		}
		return found
	})
	return l
}

func (b *builder) addFold(l *line, ref string) bool {
	if !slices.Contains(b.refs, ref) {
		b.refs = append(b.refs, ref)
	}
	excerpt := b.excerpts[ref]
	if excerpt == nil || len(excerpt.Lines) == 0 {
		return false
	}
	l.Folds = append(l.Folds, fold{Ref: ref, Label: excerpt.label(), Lines: excerpt.Lines, LeftOut: words.Size(excerpt.LeftOut)})
	return true
}
