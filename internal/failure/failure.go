// Package failure reads the detail of a failed test, whatever runner printed
// it: which lines say what went wrong and where, and how the values that it
// compared differ.
package failure

import (
	"slices"
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// None is the index of a line that a detail does not have.
const None = -1

// A Reading says what the lines of a detail are. It holds indexes of Quotes.
type Reading struct {
	Quotes []pipeline.Quote
	// Message is the lines that say what went wrong, and Gist the few of them that say it best.
	Message, Gist []int
	// Filler is the lines that add nothing to the others, such as a diff's header.
	Filler []int
	// Repeats is the lines of a diff whose two values stand whole on other lines.
	Repeats []int
	// Exception is the root exception from its type on, if that is no failed assertion.
	Exception string
	// Caught says that Exception is only quoted, in the values of an assertion.
	Caught bool
	// Comparisons are the pairs of values that differ, the clearest first.
	Comparisons []Comparison
	// Place is where the test failed. Frame is the line that says so, and Source the code there.
	Place         pipeline.Place
	Frame, Source int
}

// Read reads the detail of a failed test.
func Read(test *pipeline.Group) *Reading {
	r := &Reading{Quotes: test.Detail.Quotes, Frame: None, Source: None}
	r.findPlace(test)
	for i, quote := range r.Quotes {
		switch {
		case isFiller(quote.Text):
			r.Filler = append(r.Filler, i)
		case quote.Weight == pipeline.Cause && !isOnlyPlace(quote.Text) && !isLegend(quote.Text):
			r.Message = append(r.Message, i)
		}
	}
	r.Comparisons = findComparisons(r.Quotes, r.Message)
	r.findGist(&test.Detail)
	r.movePlaceToGist()
	r.findRepeats()
	return r
}

// Text returns a line without its indentation.
func (r *Reading) Text(line int) string { return strings.TrimSpace(r.Quotes[line].Text) }

func isFiller(text string) bool {
	text = strings.TrimSpace(text)
	switch text {
	case "AssertionError:", "Diff:", "Error: Not equal:", "error: got non-nil error":
		return true
	}
	return strings.HasPrefix(text, "@@ -") && strings.HasSuffix(text, " @@")
}

// isLegend reports whether a line says which mark of a diff is which.
func isLegend(text string) bool {
	if !scan.HasPrefix(scan.Unindent(text), "-", "+") {
		return false
	}
	switch strings.ToLower(strings.Trim(text, "-+ \t0123456789")) {
	case "expected", "received", "actual", "expected + received", "expected - actual", "actual - expected":
		return true
	}
	return false
}

func (r *Reading) findRepeats() {
	if len(r.Comparisons) == 0 || !r.Comparisons[0].Labelled || r.Comparisons[0].Left.Line == r.Comparisons[0].Right.Line {
		return
	}
	for i := range r.Quotes {
		if text := r.Text(i); diffMark(text) != 0 || isLegend(text) {
			r.Repeats = append(r.Repeats, i)
		}
	}
}

func (r *Reading) findGist(detail *pipeline.Detail) {
	switch {
	case len(r.Quotes) == 0:
	case len(r.Message) == 0:
		r.Gist = detail.Order()[:1]
	case r.findException(), r.findCaughtException(), r.findQuotedException():
	case len(r.Comparisons) > 0:
		r.Gist = r.gistOf(r.Comparisons[0])
	default:
		r.Gist = r.gistOfText()
	}
}

// gistOfText returns the gist of a message that has no exception and no values.
func (r *Reading) gistOfText() []int {
	first := r.passageAt(0)
	if last := r.lastLogEntry(); last > 0 {
		if !r.isAlarming(r.Message[0]) {
			return r.passageAt(last)
		}
		return slices.Compact(slices.Sorted(slices.Values(append(first, r.passageAt(last)...))))
	}
	if line := r.errorInDump(first[len(first)-1] + 1); line != None {
		return append(first, line)
	}
	return first
}

// errorInDump returns the first line from start on that speaks of an error, if the message is long.
func (r *Reading) errorInDump(start int) int {
	// A message of more lines than this is a dump of some state.
	const maxProse = 8
	var lines []int
	for line := start; line < len(r.Quotes); line++ {
		_, isFrame := placeIn(r.Quotes[line].Text)
		if !isFrame && line != r.Source && r.Quotes[line].Weight <= pipeline.Clue {
			lines = append(lines, line)
		}
	}
	at := slices.IndexFunc(lines, r.isAlarming)
	if at < 0 || len(lines) <= maxProse {
		return None
	}
	return lines[at]
}

func (r *Reading) isAlarming(line int) bool { return scan.Alarm(r.Text(line)) >= pipeline.Alarming }

// lastLogEntry returns where in the message a Go test's last entry starts, or 0. What
// a test logs looks like its failures, but it seldom goes on logging after them.
func (r *Reading) lastLogEntry() int {
	first, _ := logPlace(r.Text(r.Message[0]))
	for nth, line := range slices.Backward(r.Message) {
		place, isEntry := logPlace(r.Text(line))
		switch {
		case isEntry && place == first:
			return 0 // One check has failed several times.
		case isEntry:
			return nth
		}
	}
	return 0
}

// passageAt returns the nth line of the message, with those that it announces by a colon.
func (r *Reading) passageAt(nth int) []int {
	const maxLines = 3
	end := nth + 1
	for end < min(len(r.Message), nth+maxLines) && strings.HasSuffix(r.Text(r.Message[end-1]), ":") {
		end++
	}
	return slices.Clone(r.Message[nth:end])
}

// gistOf returns the lines of a comparison. A diff comes with the line that
// says what it is of, and gives way to that line if it shows the difference too.
func (r *Reading) gistOf(c Comparison) []int {
	const maxPassage = 4
	first, last := min(c.Left.Line, c.Right.Line), max(c.Left.Line, c.Right.Line)
	lines := slices.Compact([]int{first, last})
	title := r.Message[0]
	switch {
	case !c.IsDiff && last-first < maxPassage:
		return slices.Clone(r.Message[slices.Index(r.Message, first) : slices.Index(r.Message, last)+1])
	case !c.IsDiff || diffMark(r.Text(title)) != 0:
		return lines
	}
	wanted := c.Difference()
	isInTitle := slices.ContainsFunc(r.Comparisons, func(other Comparison) bool {
		if other.Left.Line != title {
			return false
		}
		d := other.Difference()
		isSwapped := d.Left == wanted.Right && d.Right == wanted.Left
		return isSwapped || d.Left == wanted.Left && d.Right == wanted.Right
	})
	if isInTitle {
		return []int{title}
	}
	return append([]int{title}, lines...)
}

// IsRelay reports whether the code at the place passes on an exception that other code made.
func (r *Reading) IsRelay() bool {
	if r.Exception == "" {
		return false
	}
	code := r.Join(slices.DeleteFunc([]int{r.Frame, r.Source}, func(line int) bool { return line == None }))
	name := r.ExceptionType()
	name = name[strings.LastIndexAny(name, `.:\`)+1:]
	return scan.Contains(code+" ", " raise ", " throw ") && !strings.Contains(code, name)
}

// findQuotedException finds the exception in "expected [Function] to not throw but 'TypeError: x' was thrown".
func (r *Reading) findQuotedException() bool {
	_, quoted, _ := strings.Cut(r.Text(r.Message[0]), " but '")
	thrown, isThrown := strings.CutSuffix(quoted, "' was thrown")
	if !isThrown || !isException(thrown) {
		return false
	}
	r.Exception = strings.ReplaceAll(thrown, `\'`, "'")
	r.Caught = true
	r.Gist = r.passageAt(0)
	return true
}

// findException takes the exception that a chain of causes ends in, or else the first.
func (r *Reading) findException() bool {
	root := None
	for nth, line := range r.Message {
		text, isCause := strings.CutPrefix(WithoutPlace(r.Text(line)), "Caused by: ")
		if isException(text) && (nth == 0 || isCause) {
			root = nth
		}
	}
	if root == None {
		return false
	}
	r.Gist = r.passageAt(root)
	r.Exception = strings.TrimPrefix(WithoutPlace(r.Join(r.Gist)), "Caused by: ")
	return true
}

// findCaughtException finds the KeyError(0) in "where 1 = <Result KeyError(0)>.exit_code".
func (r *Reading) findCaughtException() bool {
	for _, line := range r.Message {
		text := r.Text(line)
		_, value, isExplanation := strings.Cut(text, " = <")
		open := strings.IndexByte(value, '(')
		end := strings.Index(value, ")>")
		if !isExplanation || open < 0 || end < open {
			continue
		}
		start := scan.SkipBack(value, open, scan.IsAlnum)
		if isExceptionType(value[start:open]) {
			r.Exception = value[start : end+1]
			r.Caught = true
			r.Gist = slices.Compact([]int{r.Message[0], line})
			return true
		}
	}
	return false
}

// Beyond returns the gist if it is not that of other, and else the first lines
// of the message that other lacks.
func (r *Reading) Beyond(other *Reading) []int {
	const maxLines = 2
	if r.Join(r.Gist) != other.Join(other.Gist) {
		return r.Gist
	}
	lines := slices.DeleteFunc(slices.Clone(r.Message), func(line int) bool {
		return slices.ContainsFunc(other.Message, func(at int) bool { return other.Text(at) == r.Text(line) })
	})
	return lines[:min(len(lines), maxLines)]
}

// Join returns lines as one.
func (r *Reading) Join(lines []int) string {
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = r.Text(line)
	}
	return strings.Join(texts, " ")
}

// ExceptionType returns the first word of Exception.
func (r *Reading) ExceptionType() string { return typeOf(r.Exception) }

func typeOf(text string) string {
	end := scan.Skip(text, 0, func(c byte) bool { return scan.IsAlnum(c) || strings.IndexByte(`._$\:`, c) >= 0 })
	return strings.TrimRight(text[:end], ":")
}

func isException(text string) bool {
	name := typeOf(text)
	return name == "panic" || isExceptionType(name)
}

// isExceptionType leaves out a bare "Error", which matchers throw too.
func isExceptionType(name string) bool {
	isAssertion := scan.Contains(name, "Assert", "Expectation", "Comparison", "Multiple")
	return name != "Error" && !isAssertion && scan.HasSuffix(name, "Error", "Exception")
}
