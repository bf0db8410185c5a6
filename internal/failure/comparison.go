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
	// Skip is where in Right the likest match for Left starts, if Right should only have contained it.
	Skip int
}

// findComparisons puts values on lines of their own first, since runners
// shorten those that share a line.
func findComparisons(quotes []pipeline.Quote, message []int) []Comparison {
	lines := make([]Value, len(message))
	for i, line := range message {
		lines[i] = Value{Text: quotes[line].Text, Line: line}.trimmed()
	}
	all := slices.Concat(labelledLines(lines), operandLines(lines), diffLines(lines), sharedLines(lines))
	return slices.DeleteFunc(all, func(c Comparison) bool { return c.Left.Text == c.Right.Text || c.Skip < 0 })
}

// containment compares a quoted part with the place in whole where most of its start stands.
// If there is no such place, Skip is negative.
func containment(part, whole Value) Comparison {
	isQuoted := len(part.Text) > 1 && scan.HasPrefix(part.Text, `"`, "'")
	if isQuoted {
		part = Value{Text: part.Text[1 : len(part.Text)-1], Line: part.Line, Start: part.Start + 1}
	}
	skip, length := scan.LongestMatch(whole.Text, part.Text)
	if length < agreement {
		skip = -1
	}
	return Comparison{Left: part, Right: whole, Labelled: true, Skip: skip}
}

// expectation compares what was expected, which may be only a part, with what came.
func expectation(expected, actual Value, isPart bool) Comparison {
	const matcher = "has substring "
	if strings.HasPrefix(expected.Text, matcher) {
		return containment(expected.from(len(matcher)), actual)
	}
	if isPart {
		return containment(expected, actual)
	}
	return Comparison{Left: expected, Right: actual, Labelled: true}
}

// operandLines reads GoogleTest's two expressions, each with its value unless it is a literal.
func operandLines(lines []Value) (found []Comparison) {
	valueOf := func(operand Value) Value {
		_, value, _ := cutAtAny(operand, []string{" Which is"})
		return value
	}
	for _, line := range lines {
		_, operands, isEquality := cutAtAny(line, []string{"Expected equality of these values"})
		first, second, hasBoth := cutAtAny(operands, []string{" vs "})
		if isEquality && hasBoth {
			found = append(found, Comparison{Left: valueOf(first), Right: valueOf(second)})
		}
	}
	return found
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
	// partSide is what the actual value should have contained.
	partSide
	actualSide
	eitherSide
)

var sides = map[string]side{
	"expected": expectedSide, "want": expectedSide, "wanted": expectedSide, "expected value": expectedSide, "expected string": expectedSide,
	"actual": actualSide, "got": actualSide, "received": actualSide, "have": actualSide, "but was": actualSide, "but": actualSide,
	"received value": actualSide, "received string": actualSide, "obtained": actualSide,
	"left": eitherSide, "right": eitherSide, "expected substring": partSide,
}

// labelled reads a line such as `Received: "a"`.
func labelled(line Value) (Value, side) {
	const maxLabel = len("expected substring:")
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
		case (firstSide == expectedSide || firstSide == partSide) && secondSide == actualSide:
			found = append(found, expectation(first, second, firstSide == partSide))
		case firstSide == actualSide && secondSide == expectedSide:
			found = append(found, Comparison{Left: second, Right: first, Labelled: true})
		case firstSide == eitherSide && secondSide == eitherSide:
			found = append(found, Comparison{Left: first, Right: second})
		default:
			first = second
			firstSide = secondSide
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
	isExplanation := scan.HasPrefix(text, "+  ") && scan.HasPrefix(scan.Unindent(text[1:]), "where ", "and ")
	if isExplanation {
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
	// contains says that the actual value should only have contained the other.
	contains bool
}

var phrases = []phrase{
	{first: expectedSide, before: []string{"expected", "Expected", "want"},
		between: []string{" but was", " but got", " but found", " got", " actual", " received", " Got"}},
	{first: actualSide, before: []string{"got", "Got", " = ", "returned"}, between: []string{" wanted", " want", " expected"}},
	{first: actualSide, before: []string{"expected", "Expected", "asserting that"},
		between: []string{" to deeply equal", " to strictly equal", " to equal", " to be ", " is identical to", " matches expected"}},
	{first: eitherSide, before: []string{"assert ", "Error: "}, between: []string{" == ", " != "}},
	{first: actualSide, contains: true, before: []string{"Error:", "expected ", "asserting that"},
		between: []string{" does not contain", " to contain", " to include", " contains"}},
	{first: expectedSide, contains: true, before: []string{"assert ", "Error: "}, between: []string{" not found in ", " in "}},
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
	if !found || first.Text == "" {
		return Comparison{}, false
	}
	if p.contains {
		return containment(first, second), scan.HasPrefix(first.Text, `"`, "'")
	}
	return Comparison{Left: first, Right: second, Labelled: p.first != eitherSide}, true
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
