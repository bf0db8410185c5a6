package testrun

import (
	"slices"
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// maxPlainValue is the length up to which two values are easier to read than their diff.
const maxPlainValue = 160

// A side is one of the two values of a comparison.
type side uint8

const (
	noSide side = iota
	expectedSide
	actualSide
)

// sideOf returns the side that the label at the start of text names.
func sideOf(text string) side {
	label, _, isLabelled := strings.Cut(text[:min(len(text), maxLabel)], ":")
	if !isLabelled {
		return noSide
	}
	switch strings.ToLower(strings.TrimSpace(label)) {
	case "expected", "want", "wanted", "to be equal to", "right":
		return expectedSide
	case "actual", "got", "received", "but was", "expecting actual", "left":
		return actualSide
	}
	return noSide
}

// A value is the lines of one side of a comparison. The first has the label.
type value []pipeline.Quote

// cutValue returns the first value among the causes, and the lines after it.
func cutValue(quotes []pipeline.Quote) (found value, rest []pipeline.Quote) {
	start := slices.IndexFunc(quotes, func(quote pipeline.Quote) bool {
		return quote.Weight == pipeline.Cause && sideOf(withoutPlace(quote.Text)) != noSide
	})
	if start < 0 {
		return nil, nil
	}
	end := start + 1
	isBlock := strings.HasSuffix(quotes[start].Text, ":")
	for isBlock && end < len(quotes) && continuesValue(quotes[end]) {
		end++
	}
	return quotes[start:end], quotes[end:]
}

func continuesValue(quote pipeline.Quote) bool {
	_, _, startsMessage := scan.Place(scan.Unindent(quote.Text))
	return quote.Weight == pipeline.Cause && !startsMessage && sideOf(quote.Text) == noSide
}

// withoutPlace returns the message of "a_test.go:3: message", and other text as it is.
func withoutPlace(text string) string {
	_, rest, _ := scan.Place(text)
	return strings.TrimPrefix(rest, ":")
}

// weighValues leaves as the cause only the lines of each comparison that show its difference.
func weighValues(quotes []pipeline.Quote) {
	for len(quotes) > 0 {
		first, rest := cutValue(quotes)
		second, after := cutValue(rest)
		if second == nil {
			return
		}
		isAdjacent := len(rest) == len(second)+len(after)
		if !isAdjacent || first.side() == second.side() {
			quotes = rest
			continue
		}
		if len(first) > 2 && len(second) > 2 {
			keepFirstDifference(first, second)
		} else if len(first) == 1 && len(second) == 1 {
			chooseValuesOrDiff(first, second, after)
		}
		quotes = after
	}
}

func (v value) side() side { return sideOf(withoutPlace(v[0].Text)) }

// keepFirstDifference is for two values of many lines, which come without a diff.
func keepFirstDifference(first, second value) {
	at := 1
	for at < min(len(first), len(second)) && first[at].Text == second[at].Text {
		at++
	}
	if at == len(first) && at == len(second) {
		return // They differ in white space, which is not kept.
	}
	first.keepLine(at)
	second.keepLine(at)
	for i := at + 1; i < min(len(first), len(second)); i++ {
		if first[i].Text == second[i].Text {
			first[i].Weight = pipeline.Noise
			second[i].Weight = pipeline.Noise
		}
	}
}

// keepLine moves the label to the nth line, or to the last of a shorter value.
func (v value) keepLine(n int) {
	n = min(n, len(v)-1)
	for i := range v {
		v[i].Weight = pipeline.Noise
	}
	label := v[0].Text + " "
	if n > 1 {
		label += pipeline.Ellipsis + " "
	}
	v[n] = pipeline.Quote{Text: pipeline.Copy(label + scan.Unindent(v[n].Text)), Line: v[n].Line, Weight: pipeline.Cause}
	for i := n + 1; i < len(v); i++ {
		v[i].Weight = pipeline.Context
	}
}

// chooseValuesOrDiff is for two values whose diff may follow, which says the same.
func chooseValuesOrDiff(first, second value, after []pipeline.Quote) {
	end := slices.IndexFunc(after, func(quote pipeline.Quote) bool {
		return quote.Weight < pipeline.Context && !isDiffLine(quote)
	})
	if end >= 0 {
		after = after[:end]
	}
	for len(after) > 0 && after[len(after)-1].Weight >= pipeline.Context {
		after = after[:len(after)-1]
	}
	if len(after) == 0 {
		return
	}
	values := first[0].Text + second[0].Text
	hasManyLines := strings.Contains(strings.ReplaceAll(values, `\n"`, ""), `\n`)
	if len(values) > 2*maxPlainValue || hasManyLines {
		first[0].Weight = pipeline.Context
		second[0].Weight = pipeline.Context
		return
	}
	// A diff without unchanged lines only repeats the values.
	weight := pipeline.Noise
	if slices.ContainsFunc(after, func(quote pipeline.Quote) bool { return !isDiffLine(quote) }) {
		weight = pipeline.Context
	}
	for i := range after {
		after[i].Weight = weight
	}
}

func isDiffLine(quote pipeline.Quote) bool {
	return scan.HasPrefix(scan.Unindent(quote.Text), "-", "+")
}
