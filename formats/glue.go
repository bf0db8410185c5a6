package formats

import (
	"strings"

	"github.com/pith/pith/formats/scan"
)

// maxGlueTries is how many occurrences of one Start are tried in a line. Each
// try may read the rest of the line, so the bound keeps time linear.
const maxGlueTries = 8

// Glue lists the lines of a tool that can be glued: a test that prints without
// a line end leaves its text in front of the tool's next line, as in
// "loading...ok 3 - sums".
//
// The parser of an open stretch reads such a line in two calls: first the
// printed text, and then the tool's own line. Only the second covers input, and
// it covers the whole line. If the parser passes on the printed text, nobody
// else reads it. If it passes on the second part, others get the whole line.
//
// A glued line also opens a stretch, if the whole line has one of the format's
// signs, [IsClearCut] holds, and Format.Opens accepts the tool's part. The
// parser then reads that part alone.
type Glue []GluedLine

// A GluedLine describes one kind of line that can be glued.
type GluedLine struct {
	// Start is the text that the tool's line starts with, after any indentation.
	Start string
	// Suffix, if set, ends the line. It saves the search for Start in other lines.
	Suffix string
	// Indent is the number of spaces in one level of the tool's indentation.
	// Whole levels before Start belong to the tool's line. With 0, none do.
	Indent int
	// AfterIndented lets the printed text be indented. Otherwise an indented
	// line is taken for the tool's own detail, and stays whole.
	AfterIndented bool
}

// A GlueChecker is a [Parser] that knows more than its format's [Glue] can
// say, such as the number of the next test.
type GlueChecker interface {
	// IsGlued reports whether own is really the tool's line, behind printed
	// text. It must change nothing. If it reports false, the line stays whole.
	IsGlued(printed, own string) bool
}

// Find returns where the tool's own line starts in text, or 0 if nothing is
// glued in front of it. It takes the first position that accept agrees to.
func (g Glue) Find(text string, accept func(printed, own string) bool) int {
	indent := scan.Indent(text)
	for i := range g {
		if strings.HasPrefix(text[indent:], g[i].Start) {
			return 0
		}
	}
	first := 0
	for i := range g {
		at := g[i].find(text, indent, accept)
		if at > 0 && (first == 0 || at < first) {
			first = at
		}
	}
	return first
}

func (l *GluedLine) find(text string, indent int, accept func(printed, own string) bool) int {
	if indent > 0 && !l.AfterIndented || !strings.HasSuffix(text, l.Suffix) {
		return 0
	}
	from := indent
	for range maxGlueTries {
		found := strings.Index(text[from:], l.Start)
		if found < 0 {
			break
		}
		start := from + found
		at := start - l.indentBefore(text, start)
		if accept(text[:at], text[at:]) {
			return at
		}
		from = start + 1
	}
	return 0
}

// indentBefore returns how many of the spaces before start are the tool's indentation.
func (l *GluedLine) indentBefore(text string, start int) int {
	if l.Indent == 0 {
		return 0
	}
	spaces := start - len(strings.TrimRight(text[:start], " "))
	return spaces - spaces%l.Indent
}

// IsClearCut reports whether the two parts of a line are unlikely to have been
// written as one. Text that ends in a space may be a prefix of every line, and
// "took 1 s" or "BYPASS a.js" hold a runner's word by chance.
func IsClearCut(printed, own string) bool {
	last, next := scan.At(printed, len(printed)-1), scan.At(own, 0)
	if last == ' ' || last == '\t' || last == '_' {
		return false
	}
	inLowerWord := scan.IsLower(last) && scan.IsLower(next)
	inUpperWord := scan.IsUpper(last) && scan.IsUpper(next)
	return !inLowerWord && !inUpperWord
}
