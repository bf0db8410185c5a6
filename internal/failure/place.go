package failure

import (
	"slices"
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// findPlace takes the format's own place, or else the first frame outside the
// tests, or else the first frame.
func (r *Reading) findPlace(test *pipeline.Group) {
	isGiven := len(test.Places) > 0
	if isGiven {
		r.Place = test.Places[0]
	}
	for i, quote := range r.Quotes {
		place, isFrame := placeIn(quote.Text)
		switch {
		case !isFrame:
			if quote.Weight == pipeline.Clue && r.Source == None && isSource(quote.Text) {
				r.Source = i
			}
		case isGiven:
			if r.Frame == None && isSameLine(place, r.Place) {
				r.Frame = i
			}
		case quote.Weight == pipeline.Context:
		case r.Frame == None, IsTestFile(r.Place.File) && !IsTestFile(place.File):
			r.Frame = i
			r.Place = place
		}
	}
}

// logPlace returns the place that an entry of a Go test's log starts with.
func logPlace(text string) (pipeline.Place, bool) {
	place, _, ok := scan.Place(text)
	return place, ok && strings.HasSuffix(place.File, ".go")
}

// movePlaceToGist prefers the entry of a Go test's log that says what failed to the first one.
func (r *Reading) movePlaceToGist() {
	if !slices.Contains(r.Message, r.Frame) {
		return
	}
	for _, line := range slices.Backward(r.Gist) {
		if place, isEntry := logPlace(r.Text(line)); isEntry {
			r.Frame = line
			r.Place = place
			return
		}
	}
}

// IsReported reports whether the place is where a Go test or its helper noticed
// the failure, which says nothing of where it arose.
func (r *Reading) IsReported() bool {
	return r.Exception == "" && strings.HasSuffix(r.Place.File, ".go")
}

// IsCaller reports whether a line is a further frame in the file of tests that has the place.
func (r *Reading) IsCaller(line int) bool {
	place, isFrame := placeIn(r.Quotes[line].Text)
	isInSameTests := isFrame && place.File == r.Place.File && IsTestFile(place.File)
	return isInSameTests && line != r.Frame && !slices.Contains(r.Message, line)
}

// Order returns the lines, the best first. It differs from [pipeline.Detail.Order] in the further
// frames of a trace: the last of what a test printed says most, but the first of those frames does.
func (r *Reading) Order() []int {
	detail := pipeline.Detail{Quotes: r.Quotes}
	order := detail.Order()
	var turns, frames []int
	for turn, line := range order {
		if r.Quotes[line].Weight == pipeline.Context && isInnermostFirst(r.Text(line)) {
			turns = append(turns, turn)
			frames = append(frames, line)
		}
	}
	slices.Sort(frames)
	for nth, turn := range turns {
		order[turn] = frames[nth]
	}
	return order
}

// isInnermostFirst reports whether a line is a frame of a trace that starts at the failure. Python's
// own style does not, but the formats of its test runners turn it round.
func isInnermostFirst(text string) bool {
	place, isFrame := placeIn(text)
	isTurnedRound := strings.HasSuffix(place.File, ".py") && strings.HasPrefix(text, place.File)
	return isFrame && (strings.HasPrefix(text, "at ") || isTurnedRound)
}

// Code returns the source code at the place, or "" if the runner does not print it.
func (r *Reading) Code() string {
	switch {
	case r.Source != None:
		return strings.TrimLeft(r.Text(r.Source), "> 0123456789")
	case r.Frame == None || slices.Contains(r.Message, r.Frame):
		return ""
	}
	code := WithoutPlace(r.Text(r.Frame))
	// RSpec's frame is followed by the statement, whatever it is.
	isStatement := scan.Contains(code, "assert", "expect") || strings.HasSuffix(r.Place.File, ".rb")
	if code == r.Text(r.Frame) || !isStatement {
		return ""
	}
	return code
}

func isSameLine(a, b pipeline.Place) bool {
	return a.Line == b.Line && (strings.HasSuffix(a.File, b.File) || strings.HasSuffix(b.File, a.File))
}

func isSource(text string) bool { return scan.HasPrefix(scan.Unindent(text), ">", "Failure/Error:") }

// placeIn returns the place that a line starts with, or that a stack frame names.
func placeIn(text string) (pipeline.Place, bool) {
	text = scan.Unindent(text)
	if rest, isPython := strings.CutPrefix(text, `File "`); isPython {
		file, rest, _ := strings.Cut(rest, `", line `)
		line, _, ok := scan.Number(rest)
		return pipeline.Place{File: file, Line: line}, ok
	}
	if frame, isFrame := scan.CutPrefix(text, "at ", "panicked at ", "# ", "❯ "); isFrame {
		text = frame[strings.LastIndexAny(frame, "( ")+1:]
	}
	place, _, ok := scan.Place(text)
	return place, ok
}

// WithoutPlace returns a line without the place that it starts with.
func WithoutPlace(text string) string {
	_, rest, ok := scan.Place(scan.Unindent(text))
	if !ok {
		return text
	}
	return strings.TrimLeft(rest, ": ")
}

func isOnlyPlace(text string) bool {
	rest := WithoutPlace(text)
	return rest == "" || rest == "Failure" || rest == "unknown file: Failure"
}

// IsTestFile reports whether a path is named as tests and their helpers are.
func IsTestFile(path string) bool {
	for word := range strings.FieldsFuncSeq(path, func(r rune) bool { return strings.ContainsRune(`/\._-`, r) }) {
		switch word {
		case "test", "tests", "spec", "specs", "conftest":
			return true
		}
		if scan.HasSuffix(word, "Test", "Tests", "Spec") {
			return true
		}
	}
	return false
}

// hookScope marks the failure of a Mocha hook, and says nothing of where that is.
const hookScope = "hook"

// Home returns the file, package or class that a test is in, or "" if nothing says.
func Home(test *pipeline.Group) string {
	if test.Scope != "" && test.Scope != hookScope {
		return test.Scope
	}
	if place, _, ok := scan.Place(test.Note); ok {
		return place.File
	}
	if file, _, found := strings.Cut(test.Text, "::"); found {
		return file
	}
	name, rest, _ := strings.Cut(test.Text, " ")
	isTitle := rest != "" && !scan.HasPrefix(rest, "(", "[", ">") && !strings.ContainsAny(name, "([")
	if isTitle { // The first word of a sentence is no class, even if it has a dot.
		return test.Lane
	}
	if class, found := strings.CutPrefix(rest, "("); found { // unittest: "name (module.Class.name)"
		class, _, _ = strings.Cut(class, ")")
		return strings.TrimSuffix(class, "."+name)
	}
	if class, _, found := scan.CutLast(name, "."); found {
		return class
	}
	return test.Lane
}

// Function returns the function that the frame of the place names, or "".
func (r *Reading) Function() string {
	if r.Frame == None || slices.Contains(r.Message, r.Frame) {
		return ""
	}
	frame := r.Text(r.Frame)
	if _, name, isPython := scan.CutLast(frame, " in "); isPython {
		return name
	}
	call, isCall := strings.CutPrefix(frame, "at ")
	name, _, isNamed := strings.Cut(call, "(")
	if !isCall || !isNamed {
		return ""
	}
	return name
}

// PlaceInTests returns the first place in a file of tests, if the test failed in other code.
func (r *Reading) PlaceInTests() pipeline.Place {
	if IsTestFile(r.Place.File) {
		return r.Place
	}
	for _, quote := range r.Quotes {
		place, isFrame := placeIn(quote.Text)
		if isFrame && IsTestFile(place.File) {
			return place
		}
	}
	return r.Place
}
