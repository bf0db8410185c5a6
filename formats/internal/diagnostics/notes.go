package diagnostics

import (
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

const (
	// clueNotes is how many notes of a message are clues, and maxNotes how many are shown at all.
	clueNotes = 3
	maxNotes  = 8
)

// A step is a line of the way that a compiler took to a message.
type step struct {
	place pipeline.Place
	// instantiates tells a template's or an inlined function's use from an #include.
	instantiates bool
}

// parseLeadUp reads what gcc, clang and ld print before a message.
func parseLeadUp(text string) (s step, ok bool) {
	body := scan.Unindent(text)
	if last := text[len(text)-1]; last == ':' || last == ',' {
		if rest, ok := scan.CutPrefix(body, "In file included from ", "from "); ok {
			s.place, _, rest = cutPlace(rest)
			return s, s.place.Line > 0 && len(rest) == 1
		}
		if strings.HasPrefix(body, "inlined from ") {
			_, at, _ := scan.CutLast(body, " at ")
			s.place, _, _ = cutPlace(at)
			s.instantiates = true
			return s, true
		}
		if isScope(text) {
			return s, true
		}
	}
	if _, rest, _ := strings.Cut(body, ": "); scan.Indent(rest) == 0 || !scan.HasPrefix(scan.Unindent(rest), "required ", "recursively required ", "in ‘constexpr’ ", "in 'constexpr' ", "[ skipping ") {
		return s, false
	}
	s.place, _, _ = cutPlace(body)
	s.instantiates = true
	return s, s.place.Line > 0
}

// isScope reads "a.c: In function ‘main’:" and its kin.
func isScope(text string) bool {
	if scan.HasPrefix(text, "In function ‘", "In function '", "In member function ", "In constructor ", "In static member function ") {
		return true
	}
	if rest, ok := cutLinker(text); ok {
		return strings.Contains(rest, ": in function ")
	}
	file, rest, _ := strings.Cut(text, ": ")
	namesScope := scan.HasPrefix(rest, "In function ", "In member ", "In static member ", "In instantiation ", "In substitution ",
		"In constructor ", "In copy constructor ", "In destructor ", "In lambda function", "At top level", "At global scope",
		"note: In ", "note: At top level")
	if !namesScope {
		return false
	}
	return scan.IsFile(file) || isBareFile(file) || strings.HasSuffix(file, ".o)")
}

// A leadUp gathers steps.
type leadUp struct {
	lines pipeline.Record
	// uses are the steps in the user's code.
	uses pipeline.Detail
	// origin is the first use in the user's code, and included the first #include there.
	origin   pipeline.Place
	included pipeline.Quote
}

func (l *leadUp) add(line *pipeline.Line, text string, s step) {
	l.lines.Cover(line)
	if s.place.Line == 0 || isLibrary(s.place.File) {
		return
	}
	quote := pipeline.Quote{Text: scan.Unindent(text), Line: line.Number, Weight: pipeline.Clue}
	switch {
	case s.instantiates:
		l.uses.Add(quote)
		if l.origin.File == "" {
			l.origin = s.place
		}
	case l.included.Line == 0:
		l.included = quote
	}
}

// readFrame takes the source that gcc quotes under a step, since version 14.
func (l *leadUp) readFrame(line *pipeline.Line, text string) bool {
	if l.lines.Line == 0 {
		return false
	}
	number, ok := parseGutter(scan.Unindent(text))
	if ok {
		l.lines.Cover(line)
	}
	if number > 0 && ok && number == l.origin.Line {
		l.uses.Add(pipeline.Quote{Text: scan.Unindent(text), Line: line.Number, Weight: pipeline.Clue})
	}
	return ok
}

// takeLeadUp gives the steps to the diagnostic that they led to.
func (r *Reader) takeLeadUp() {
	steps := &r.leadUp
	if steps.lines.Line == 0 {
		return
	}
	if r.inLibrary && steps.origin.File != "" {
		// The first step becomes the diagnostic's place.
		steps.uses.Quotes = steps.uses.Quotes[1:]
	} else if r.inLibrary {
		r.included = steps.included
	}
	r.record.Absorb(&steps.lines)
	r.record.Detail = steps.uses
	r.origin = steps.origin
	r.leadUp = leadUp{}
}

// addNote adds a note to the diagnostic, and shows it if it is about the user's code.
func (r *Reader) addNote(line *pipeline.Line, text string, h head) {
	r.record.Absorb(&r.leadUp.lines)
	r.leadUp = leadUp{}
	r.record.Cover(line)
	r.head = h
	r.under = under{weight: pipeline.Noise}
	own := r.record.Place
	// gcc indents the reasons why the candidate above does not fit.
	r.foreign = isLibrary(h.place.File) || r.foreign && strings.HasPrefix(h.message, "note:   ")
	if r.notes >= maxNotes || r.foreign || isBoilerplate(h.message) {
		return
	}
	weight := pipeline.Context
	r.notes++
	if r.notes <= clueNotes {
		weight = pipeline.Clue
	}
	if h.place.File == own.File && h.place.Line == own.Line {
		text = h.message
	} else {
		r.weight = pipeline.Context
	}
	if r.inLibrary && r.origin.File == "" && scan.Contains(h.message, "requested here", "instantiation", "expansion of macro") {
		r.origin = h.place
		r.weight = pipeline.Clue
		text = h.message
	}
	r.quote(line, text, weight)
}

func isBoilerplate(note string) bool {
	return scan.HasPrefix(note, "note: each undeclared identifier", "note: See https://", "note:   template argument deduction/substitution failed",
		"note: (skipping ", "note: (This note will be", "note: (if you use ")
}
