package scan

import (
	"slices"
	"strings"

	"github.com/pith/pith/pipeline"
)

const (
	// lateDifference is how long the common start of two values must be for it
	// to be cut. An earlier difference survives [pipeline.MaxText] as it is.
	lateDifference = pipeline.MaxText / 4
	// differenceLead is the least that is kept before the difference.
	differenceLead = 40
	// labelReach is how far into its line a value may start.
	labelReach = 120
	// nameReach is how far a secret's name usually stands before its value.
	nameReach = 40
	// lacksPart is what testify puts between a value and the part that it lacks.
	lacksPart = `" does not contain "`
)

// comparers stand between two values on one line.
var comparers = []string{" == ", " != ", " !== ", ", want", "; want", " want ", ", got", " got ", " but was", ", expected", " to equal ", " to be "}

// A Contrast cuts the common start off two very long values, so that their
// first difference is kept. They stand on one line, or on two that are close.
// The zero value is ready.
type Contrast struct {
	// earlier is the last long line, which the detail holds only clipped.
	earlier string
}

// Add adds quote to detail, and cuts it and its counterpart there if it has one.
func (c *Contrast) Add(detail *pipeline.Detail, quote pipeline.Quote) {
	if len(quote.Text) > lateDifference && quote.Weight != pipeline.Noise {
		quote.Text = c.cut(detail, pipeline.Unpad(quote.Text))
	}
	detail.Add(quote)
}

func (c *Contrast) cut(detail *pipeline.Detail, text string) string {
	earlier := c.earlier
	c.earlier = ""
	if whole, part, found := strings.Cut(text, lacksPart); found {
		return cutToPart(whole, part)
	}
	for _, comparer := range comparers {
		at := lateDifference + strings.Index(text[min(lateDifference, len(text)):], comparer)
		if at < lateDifference {
			continue
		}
		if left, right, ok := cutCommonStart(text[:at], text[at:]); ok {
			return pipeline.Clip(left, pipeline.MaxText/2) + right
		}
	}
	left, right, ok := cutCommonStart(earlier, text)
	if !ok {
		c.earlier = text
		return text
	}
	clipped := pipeline.Clip(earlier, pipeline.MaxText)
	for i, quote := range slices.Backward(detail.Quotes) {
		if quote.Text == clipped {
			detail.Quotes[i].Text = pipeline.Copy(left)
			break
		}
	}
	return right
}

// cutToPart keeps of a value the passage that is most like the part which it should have contained.
func cutToPart(whole, part string) string {
	start := afterOpener(whole)
	value := whole[start:]
	if match, _ := LongestMatch(value, part); match >= lateDifference {
		if cut := cutBefore(value, match); cut > 0 {
			whole = elide(whole, start, cut)
		}
	}
	return pipeline.Clip(whole, pipeline.MaxText/2) + lacksPart + part
}

// cutCommonStart takes two labelled values. It reports false unless they differ late.
func cutCommonStart(left, right string) (shortLeft, shortRight string, ok bool) {
	for _, findValue := range []func(string) int{afterMark, afterOpener} {
		leftStart, rightStart := findValue(left), findValue(right)
		cut := findCut(left[leftStart:], right[rightStart:])
		if cut > 0 {
			return elide(left, leftStart, cut), elide(right, rightStart, cut), true
		}
	}
	return left, right, false
}

func elide(text string, start, length int) string {
	return text[:start] + pipeline.Ellipsis + text[start+length:]
}

// afterMark returns where the value starts in a changed line of a diff.
func afterMark(text string) int {
	return Skip(text, 0, func(c byte) bool { return strings.IndexByte(" \t+-", c) >= 0 })
}

// afterOpener returns where the value starts after a label.
func afterOpener(text string) int {
	return strings.IndexAny(text[:min(len(text), labelReach)], `"'<[{`) + 1
}

// findCut returns how many bytes can go from the start of both values, or 0.
func findCut(left, right string) int {
	common := CommonPrefix(left, right)
	isEqual := common == len(left) && common == len(right)
	if common < lateDifference || isEqual {
		return 0
	}
	return cutBefore(left, common)
}

// cutBefore returns how many bytes can go from the start of a value that matters from at on, or 0.
// Masking comes later, so it neither splits a word nor parts a secret from its name.
func cutBefore(value string, at int) int {
	cut := at - differenceLead
	for {
		cut = strings.LastIndexAny(value[:cut], " \t,\"") + 1
		near := max(cut-nameReach, 0)
		if !Contains(strings.ToLower(value[near:cut]), "pass", "secret", "token", "key", "bearer", "auth", "-u ", "--user") {
			break
		}
		cut = near
	}
	// The secrets that follow these names may be of any length.
	if Contains(strings.ToLower(value[:cut]), "private key", "cookie", "authorization", "mysql", "mariadb") {
		return 0
	}
	return cut
}
