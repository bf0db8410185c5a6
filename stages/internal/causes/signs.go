package causes

import (
	"cmp"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/internal/failure"
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages/internal/normalize"
)

// A quorum is how many tests must share a sign before it joins them. The more
// easily chance explains a sign, the more it takes.
const (
	sure     = 2
	likely   = 3
	possible = 4
)

// essential is the clarity of a trait that outweighs all that addClarity gives.
const essential = 3

// A key is the hash of something that tests may have in common. It is never 0.
type key uint64

func keyOf(parts ...string) key { return key(xxh3.HashString(strings.Join(parts, "\x00")) | 1) }

type sign struct {
	key    key
	quorum int
}

// A test is a failed test with what it may have in common with others.
type test struct {
	*pipeline.Group
	// exception is the key of the root exception's message, if there is one.
	exception     key
	exceptionType string
	// ownFrame is where an error was raised, if that is outside the tests.
	ownFrame pipeline.Place
	// place is where the test failed, in whatever code.
	place pipeline.Place
	// weakSigns count only if none of the signs joins the test.
	signs, weakSigns []sign
	// wording is the same for tests of which one says all that the other does.
	wording key
	// shape is the message without its values, and change the sort of difference between them.
	shape, change string
	// clarity is higher for a test that makes a better example.
	clarity int

	parent   *test
	isJoined bool
}

// newTest reads a failed test. Among few, one that failed in several ways is
// joined only to its like, since the report has room for all that it says.
func newTest(group *pipeline.Group, isAmongFew bool) *test {
	r := failure.Read(group)
	gist := textOf(r, r.Gist)
	t := &test{Group: group, shape: shapeOf(gist), wording: keyOf(stable(gist))}
	t.parent = t
	t.place = r.Place
	if !r.Caught {
		t.clarity += essential
	}
	if r.Place.File != "" {
		t.clarity += essential
	}
	switch {
	case len(r.Quotes) == 0:
		t.signs = []sign{{keyOf("no message"), possible}}
		return t
	case r.Exception != "":
		t.readException(r)
		return t
	case isAmongFew && hasSeveralDifferences(r):
		t.signs = []sign{{keyOf("whole", stable(textOf(r, r.Message))), sure}}
		return t
	case len(r.Comparisons) > 0:
		t.readComparison(r)
	default:
		t.readMessage(r)
	}
	if r.Place.File != "" { // The cases of one table of tests fail at one assertion.
		t.weakSigns = []sign{{keyOf("table", failure.Home(group), functionOf(group.Text), r.Place.String(), t.shape), possible}}
	}
	return t
}

// functionOf returns a test's name without its case: "TestTotal/eur" or "test_total[eur]".
func functionOf(name string) string {
	name, _, _ = strings.Cut(name, "[")
	if !strings.Contains(name, "::") {
		name, _, _ = strings.Cut(name, "/")
	}
	return name
}

// hasSeveralDifferences compares like with like, since a runner may print one comparison in two forms.
func hasSeveralDifferences(r *failure.Reading) bool {
	type form struct{ isDiff, isOneLine bool }
	firsts := map[form]key{}
	for _, c := range r.Comparisons {
		d := c.Difference()
		f, change := form{c.IsDiff, c.Left.Line == c.Right.Line}, keyOf(d.Left, d.Right)
		if first, known := firsts[f]; known && first != change {
			return true
		}
		firsts[f] = change
	}
	return false
}

func (t *test) readException(r *failure.Reading) {
	t.exceptionType = r.ExceptionType()
	t.readOwnFrame(r)
	message := wordsOf(r.Exception[len(t.exceptionType):])
	if message == "" && !r.Caught { // A type alone says too little.
		message = r.Place.String()
	}
	t.exception = keyOf("exception", t.exceptionType, message)
	t.wording = keyOf(stable(strings.Join(strings.FieldsFunc(r.Exception, isPunctuation), " ")))
}

func (t *test) readOwnFrame(r *failure.Reading) {
	if !failure.IsTestFile(r.Place.File) && !r.IsRelay() && !r.IsReported() {
		t.ownFrame = pipeline.Place{File: r.Place.File, Line: r.Place.Line}
	}
}

func (t *test) readComparison(r *failure.Reading) {
	c := r.Comparisons[0]
	d := c.Difference()
	t.change = sortOf(d.Left) + sortOf(d.Right)
	t.wording = keyOf(d.Left, d.Right)
	t.addClarity(c)
	t.addSignsOfWholeValues(c, d)
	lead := lastWord(d.Before)
	switch {
	case !isPlain(d.Left) || !isPlain(d.Right), isSymbol(d.Left), isSymbol(d.Right):
		t.signs = append(t.signs, sign{changeKey(fragmentKey(d.Left), fragmentKey(d.Right)), sure})
	case lead != "":
		t.signs = append(t.signs, sign{keyOf("change", lead, d.Left, d.Right), sure})
	default:
		t.signs = append(t.signs, sameAssertion(t.Group, r))
		return
	}
	if c.Labelled && !isPlain(c.Right.Text) {
		t.signs = append(t.signs, sign{keyOf("actual", c.Right.Text), likely})
	}
	t.addFragment("right", lead, d.Right)
	if !c.Labelled {
		t.addFragment("left", lead, d.Left)
	}
}

// changeKey is the same for both directions, since tests often swap an assertion's arguments.
func changeKey(left, right string) key { return keyOf("change", min(left, right), max(left, right)) }

// addClarity favours short values that show one bug alone.
func (t *test) addClarity(c failure.Comparison) {
	const maxShort = 80
	if c.HasOneChange() {
		t.clarity++
	}
	if max(len(c.Left.Text), len(c.Right.Text)) <= maxShort {
		t.clarity++
	}
}

// addSignsOfWholeValues adds the signs that hold however many places of a value a bug has changed.
func (t *test) addSignsOfWholeValues(c failure.Comparison, d failure.Difference) {
	if symbol := addedSymbol(c.Left.Text, c.Right.Text); symbol != "" {
		t.signs = append(t.signs, sign{changeKey("", symbol), sure})
	} else if isReordered(c.Left.Text, c.Right.Text) {
		t.signs = append(t.signs, sign{keyOf("order"), likely})
	}
	if symbol := strings.Trim(d.Right, "0123456789"); isRareSymbol(symbol) {
		t.signs = append(t.signs, sign{keyOf("rare", symbol), likely})
	}
}

// addFragment adds the sign of what one side has, whatever the other has there.
// A word such as "undefined" says little without the word before it.
func (t *test) addFragment(side, lead, fragment string) {
	switch {
	case isSymbol(fragment):
		t.signs = append(t.signs, sign{keyOf(side, fragment), likely})
	case lead != "":
		t.signs = append(t.signs, sign{keyOf(side, lead, fragment), likely})
	}
}

// readMessage reads a failure that has neither an exception's type nor two values.
func (t *test) readMessage(r *failure.Reading) {
	message := textOf(r, r.Message)
	t.wording = keyOf(stable(message))
	if isVague(message) {
		t.signs = []sign{sameAssertion(t.Group, r)}
		return
	}
	t.signs = []sign{{t.wording, sure}}
	if !scan.Contains(strings.ToLower(message), "assert", "expect", "want") {
		t.signs = append(t.signs, sign{keyOf("message", withoutNumbers(message)), likely})
		t.readOwnFrame(r)
	}
}

// sameAssertion is the sign of a message such as "assert 1 == 0", which any bug
// can cause. It holds only for the same code in the same file.
func sameAssertion(group *pipeline.Group, r *failure.Reading) sign {
	code := cmp.Or(r.Code(), r.Place.String(), group.Text)
	message := textOf(r, r.Message)
	if message == "" {
		message = textOf(r, r.Gist)
	}
	return sign{keyOf("assertion", failure.Home(group), code, stable(message)), sure}
}

func textOf(r *failure.Reading, lines []int) string {
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = failure.WithoutPlace(r.Text(line))
	}
	return strings.Join(texts, "\n")
}

// stable takes timings, addresses and IDs out of a message.
func stable(text string) string { return string(normalize.AppendStable(nil, text)) }
