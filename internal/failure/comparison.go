package failure

import (
	"slices"
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// A Value is one side of a comparison. It starts at byte Start of the quote at Line.
type Value struct {
	Text        string
	Line, Start int
}

// A Comparison is two values that should have been equal.
type Comparison struct {
	Left, Right Value
	// Labelled says that Left is what was expected, and Right what came.
	Labelled bool
	// IsDiff says that the values are a removed and an added line.
	IsDiff bool
}

// findComparisons puts values on lines of their own first, since runners
// shorten those that share a line.
func findComparisons(quotes []pipeline.Quote, message []int) []Comparison {
	lines := make([]Value, len(message))
	for i, line := range message {
		lines[i] = Value{Text: quotes[line].Text, Line: line}.trimmed()
	}
	all := slices.Concat(labelledLines(lines), diffLines(lines), sharedLines(lines))
	return slices.DeleteFunc(all, func(c Comparison) bool { return c.Left.Text == c.Right.Text })
}

func (v Value) from(at int) Value {
	return Value{Text: v.Text[at:], Line: v.Line, Start: v.Start + at}.trimmed()
}

func (v Value) upTo(end int) Value {
	v.Text = strings.TrimRight(v.Text[:end], " ,;")
	return v
}

func (v Value) trimmed() Value {
	indent := scan.Indent(v.Text)
	return Value{Text: v.Text[indent:], Line: v.Line, Start: v.Start + indent}
}

// A side is what a label says of its value.
type side int

const (
	noSide side = iota
	expectedSide
	actualSide
	eitherSide
)

var sides = map[string]side{
	"expected": expectedSide, "want": expectedSide, "wanted": expectedSide, "expected value": expectedSide, "expected string": expectedSide,
	"actual": actualSide, "got": actualSide, "received": actualSide, "have": actualSide, "but was": actualSide, "but": actualSide,
	"received value": actualSide, "received string": actualSide, "obtained": actualSide,
	"left": eitherSide, "right": eitherSide, "which is": eitherSide,
}

// labelled reads a line such as `Received: "a"`.
func labelled(line Value) (Value, side) {
	const maxLabel = len("expected string  :")
	line = line.from(len(line.Text) - len(WithoutPlace(line.Text)))
	colon := strings.IndexByte(line.Text[:min(len(line.Text), maxLabel)], ':')
	if colon < 0 || colon+1 == len(line.Text) {
		return line, noSide
	}
	return line.from(colon + 1), sides[strings.ToLower(strings.TrimSpace(line.Text[:colon]))]
}

func labelledLines(lines []Value) (found []Comparison) {
	first, firstSide := Value{}, noSide
	for _, line := range lines {
		second, secondSide := labelled(line)
		switch {
		case secondSide == noSide:
			continue
		case firstSide == expectedSide && secondSide == actualSide:
			found = append(found, Comparison{Left: first, Right: second, Labelled: true})
		case firstSide == actualSide && secondSide == expectedSide:
			found = append(found, Comparison{Left: second, Right: first, Labelled: true})
		case firstSide == eitherSide && secondSide == eitherSide:
			found = append(found, Comparison{Left: first, Right: second})
		default:
			first, firstSide = second, secondSide
			continue
		}
		firstSide = noSide
	}
	return found
}

// diffMark returns the '-' or '+' of a changed line of a diff, and else 0.
func diffMark(text string) byte {
	mark := scan.At(text, 0)
	if mark != '-' && mark != '+' || scan.HasPrefix(text, "--- ", "+++ ") {
		return 0
	}
	isLegend := scan.HasPrefix(strings.ToLower(scan.Unindent(text[1:])), "expected", "received", "actual")
	isExplanation := scan.HasPrefix(text, "+  ") && scan.HasPrefix(scan.Unindent(text[1:]), "where ", "and ")
	if isLegend || isExplanation {
		return 0
	}
	return mark
}

// diffLines pairs each run of changed lines with the run of the other mark after it.
func diffLines(lines []Value) (found []Comparison) {
	endOfRun := func(start int) int {
		end := start
		for end < len(lines) && diffMark(lines[end].Text) != 0 && lines[end].Text[0] == lines[start].Text[0] {
			end++
		}
		return end
	}
	for start := 0; start < len(lines); {
		middle := endOfRun(start)
		end := endOfRun(middle)
		for i := range min(middle-start, end-middle) {
			removed, added := lines[start+i], lines[middle+i]
			if removed.Text[0] == '+' {
				removed, added = added, removed
			}
			found = append(found, Comparison{Left: removed.from(1), Right: added.from(1), IsDiff: true})
		}
		start = max(end, start+1)
	}
	return found
}

// A phrase is how two values share a line: what stands before the first, what
// stands between them, and which side the first is.
type phrase struct {
	before, between []string
	first           side
}

var phrases = []phrase{
	{[]string{"expected", "Expected", "want"}, []string{" but was", " but got", " but found", " got", " actual", " received", " Got"}, expectedSide},
	{[]string{"got", "Got", " = ", "returned"}, []string{" wanted", " want", " expected"}, actualSide},
	{[]string{"expected", "Expected", "asserting that"}, []string{" to deeply equal", " to strictly equal", " to equal", " to be ", " is identical to", " matches expected"}, actualSide},
	{[]string{"assert ", "Error: "}, []string{" == ", " != "}, eitherSide},
}

func sharedLines(lines []Value) (found []Comparison) {
	for _, line := range lines {
		for _, phrase := range phrases {
			if comparison, ok := phrase.read(line); ok {
				found = append(found, comparison)
				break
			}
		}
	}
	return found
}

func (p phrase) read(line Value) (Comparison, bool) {
	_, rest, found := cutAtAny(line, p.before)
	if !found {
		return Comparison{}, false
	}
	first, second, found := cutAtAny(rest, p.between)
	if p.first == actualSide {
		first, second = second, first
	}
	return Comparison{Left: first, Right: second, Labelled: p.first != eitherSide}, found && first.Text != ""
}

// cutAtAny cuts around the first of the separators that the value holds, and a colon after it.
func cutAtAny(v Value, separators []string) (before, after Value, found bool) {
	for _, separator := range separators {
		if at := strings.Index(v.Text, separator); at >= 0 {
			end := at + len(separator)
			if scan.At(v.Text, end) == ':' {
				end++
			}
			return v.upTo(at), v.from(end), true
		}
	}
	return v, v, false
}
