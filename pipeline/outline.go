package pipeline

// An Outline is the content of a document, diff or listing, as a tree from
// which the allocator shows what fits.
type Outline struct {
	// Headline sums the content up in a line: "3 files, +20 -4".
	Headline string
	// Line is the number of a line near its end. The tokenizer sets it.
	Line int
	// Root's ranks run from 1 to MaxOutlineRank.
	Root *Node
	// Document is where a JSON document stands in the input, if the outline's
	// references are JSON pointers into one.
	Document *Document
	// Findings is set for a list of places, which a search prints and so does a checker.
	Findings *Findings
}

// Findings say what a list of places is if its command fails: a search that
// finds something succeeds. The judge stage decides.
type Findings struct {
	Count int
	// Outline replaces that of the search.
	Outline Outline
	// Tool is the format that read the list. The group stage sets it.
	Tool *Tool
}

// MaxOutlineRank is the rank of the last nodes of an outline to be shown.
const MaxOutlineRank = 999

// A Document is a JSON document within the input.
type Document struct {
	Span Span
	// Wrapped says that its lines carry colour, timestamps or lane prefixes.
	Wrapped bool
}

// A Node is a line that a report may show, with the lines below it. Showing a
// node shows its ancestors.
type Node struct {
	// Text is the line, with its indentation. If empty, it prints nothing.
	Text string
	// Close is a line printed after the children.
	Close string
	// Rank orders the nodes: the allocator takes the lowest first, and equal
	// ranks from the top. Rank 0 must fit, or the budget is too small.
	Rank int
	// WithChildren shows the node only for the sake of a child.
	WithChildren bool
	// Longer replaces Text once the allocator reaches LongerRank.
	Longer     string
	LongerRank int
	// Needs, if set, is a node without which this one is not shown.
	Needs *Node
	// Selector, if set, puts a reference after Text. Refer, if set, builds
	// the line instead, for a reference that stands within it.
	Selector string
	Refer    func(text string, ref Referrer) string

	// Style, if set, is how a terminal or a web page shows the line. The many nodes of an outline have none.
	Style *Style

	Children []*Node
	// Separator ends every child and gap but the last: the comma of JSON.
	Separator string
	// Items is how many items the children are a sample of, and From and To
	// (excluded) are those of its parent's that a node stands for. If Items is
	// 0, each child is one item.
	Items, From, To int
	// Gap returns the line that stands for items that are not shown. It is
	// called for each run of them, or if OneGap is set, once for all.
	Gap    func(gap Gap) string
	OneGap bool
	// GapSelector, if set, returns the selector that a gap's line gives without an ID, or "".
	GapSelector func(gap Gap) string

	// Shown is set by the allocator.
	Shown bool
}

// PrintedStyle returns the node's style, or the zero value.
func (n *Node) PrintedStyle() Style {
	if n.Style == nil {
		return Style{}
	}
	return *n.Style
}

// EditStyle returns the node's style, and gives it one if it has none.
func (n *Node) EditStyle() *Style {
	if n.Style == nil {
		n.Style = &Style{}
	}
	return n.Style
}

// A Style says what a line is, so that how it looks never depends on what it says.
type Style struct {
	Tone    Tone
	IsTitle bool
	// IsComparison marks the line that sums up what has changed since an earlier
	// run, and IsFirstRun the one that says only that there is no such run.
	IsComparison, IsFirstRun bool
	// Change is the word before the colon in a list of changes, such as "fixed".
	// A node's gaps have it too.
	Change string
	// Count is the "12" of an entry that starts with "x12", or what a title has in parentheses.
	Count string
	// Standing is what history says at the end of an entry, such as " (failing for 2 runs)".
	Standing string
	// News is the part near the line's end that tells of a change, such as " (new)".
	News string
	// Reference is the line's end, if that refers to an earlier run.
	Reference string
}

// A Tone says whether a line is good or bad news.
type Tone uint8

// The tones.
const (
	Neutral Tone = iota
	Bad
	Good
	Doubtful
	Faint
)

// A Referrer returns "ref ID:selector", or "" if the input is not stored.
type Referrer func(selector string) string

// Bracketed returns " [ref ID:selector]", or "" if the input is not stored.
func (r Referrer) Bracketed(selector string) string {
	if ref := r(selector); ref != "" {
		return " [" + ref + "]"
	}
	return ""
}

// A Gap is Count items that are not shown, from From up to To (excluded).
type Gap struct {
	From, To, Count int
	Ref             Referrer
}
