package testrun

import (
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

const (
	// maxLabel is the length of the longest label. A longer line tells something itself.
	maxLabel = 60
	// operandSeparator is what GoogleTest itself puts between the values of other comparisons.
	operandSeparator = " vs "
)

// demoteHeadings takes the weight of a cause from the lines that only say where
// an assertion is or that it failed, if another line tells more.
func demoteHeadings(quotes []pipeline.Quote) {
	isTold := false
	for _, quote := range quotes {
		isTold = isTold || quote.Weight == pipeline.Cause && weighHeading(quote.Text) == pipeline.Cause
	}
	for i := range quotes {
		if isTold && quotes[i].Weight == pipeline.Cause {
			quotes[i].Weight = weighHeading(quotes[i].Text)
		}
	}
}

func weighHeading(line string) pipeline.Weight {
	text := strings.TrimSpace(line)
	_, rest, isPlace := scan.Place(text)
	switch {
	case isPlace && isEmptyVerdict(strings.TrimLeft(rest, ": ")):
		return pipeline.Clue
	case isEmptyVerdict(text), isAssertionClass(text), text == "unknown file: Failure":
		return pipeline.Noise
	case strings.HasPrefix(text, "Diff is ") && strings.Contains(text, "maxDiff"):
		return pipeline.Noise
	}
	return pipeline.Cause
}

// isEmptyVerdict knows what testify, gotest.tools, GoogleTest, Catch2 and Rust
// print above the values of any failed comparison.
func isEmptyVerdict(text string) bool {
	switch text {
	case "", "Failure", "FAILED:", "Error: Not equal:", "assertion failed:", "assertion `left == right` failed", "assertion failed: `(left == right)`":
		return true
	}
	return false
}

func isAssertionClass(text string) bool {
	class := strings.TrimSuffix(text, ":")
	return !strings.Contains(class, " ") && scan.HasSuffix(class, "AssertionError", "AssertionFailedError", "ComparisonFailure")
}

// joinLabels makes one line of a label, such as "got:", and the line that it
// introduces. The emptied quote becomes noise.
func joinLabels(quotes []pipeline.Quote) {
	last := 0
	for i := 1; i < len(quotes); i++ {
		separator := " "
		switch {
		case belongTogether(quotes[last], quotes[i]):
		case lacksOperand(quotes[last].Text) && quotes[i].Weight == pipeline.Cause:
			separator = operandSeparator
		default:
			last = i
			continue
		}
		quotes[last].Text = pipeline.Copy(quotes[last].Text + separator + scan.Unindent(quotes[i].Text))
		quotes[i] = pipeline.Quote{Weight: pipeline.Noise}
	}
}

// lacksOperand reports whether text has only the first of the two values that
// GoogleTest lists. One alone does not say what is wrong.
func lacksOperand(text string) bool {
	return strings.Contains(text, "Expected equality of these values: ") && !strings.Contains(text, operandSeparator)
}

func belongTogether(first, second pipeline.Quote) bool {
	if first.Weight != pipeline.Cause || second.Weight > pipeline.Clue {
		return false
	}
	label, value := scan.Unindent(first.Text), scan.Unindent(second.Text)
	if strings.HasPrefix(value, "Which is: ") {
		return true
	}
	_, _, startsMessage := scan.Place(value)
	if startsMessage || isChange(label) || isChange(value) || second.Weight != pipeline.Cause {
		return false
	}
	if scan.Indent(second.Text) < scan.Indent(first.Text) {
		return false
	}
	// Two values stay on lines of their own, where they can be compared.
	isValueLine := sideOf(value) != noSide && sideOf(label) == noSide
	return strings.HasSuffix(label, ":") && len(label) <= maxLabel && !isValueLine && !strings.HasSuffix(value, ":")
}

// isChange reports whether text, without its indentation, looks like a changed line of a diff.
func isChange(text string) bool {
	return scan.HasPrefix(text, "-", "+") && !scan.IsDigit(scan.At(text, 1))
}
