package jvm

import (
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// A listing is a kind of list under Surefire's "Results".
type listing uint8

const (
	notListing listing = iota
	listingFailures
	listingFlakes
)

// results are those of one module's tests.
type results struct {
	// traced are the failures that came with an exception, and listed those in the closing lists.
	traced, listed []*pipeline.Record
	byName         map[string]*pipeline.Record
	// flakes holds the keys of the tests that passed on a rerun.
	flakes map[string]bool
	// classes sums the classes' counts, in which a rerun counts again, and totals those of the lists.
	classes, totals   pipeline.TestCounts
	counted, totalled bool
	// emitted counts the failures that there was no room to hold.
	emitted int
}

// fail holds a failure. If the test has failed before, the lines go to that record.
func (r *results) fail(out *formats.Output, failed *failure, scope string) *failure {
	if first := r.byName[failed.record.Text]; first != nil {
		first.Absorb(failed.record)
		failed.record = first
		failed.repeats = true
		return failed
	}
	if len(r.traced) == maxHeld {
		for _, record := range r.traced {
			out.Emit(record)
		}
		r.traced = nil
		r.byName = nil
		r.emitted = r.emitted + maxHeld
	}
	if r.byName == nil {
		r.byName = map[string]*pipeline.Record{}
	}
	failed.record.Scope = scope
	r.traced = append(r.traced, failed.record)
	r.byName[failed.record.Text] = failed.record
	return failed
}

func (r *results) total(counts pipeline.TestCounts) {
	r.totals.Add(counts)
	r.classes = pipeline.TestCounts{}
	r.totalled = true
}

// end emits the failures and the counts. The lists stand in for exceptions that
// old versions write only to files, or that are cut from the input.
func (r *results) end(out *formats.Output, scope string, partial bool) {
	failed, known := r.emitted, map[string]bool{}
	for _, record := range r.traced {
		key := keyOf(record.Text)
		known[key] = true
		if r.flakes[key] || r.totalled && r.totals.Failed+r.classes.Failed == 0 {
			out.Emit(formats.AsFlaky(record))
		} else {
			out.Emit(record)
			failed++
		}
	}
	totals := r.totals
	totals.Add(r.classes)
	for _, record := range r.listed {
		if (failed < totals.Failed || !r.totalled && len(r.traced) == 0) && !known[keyOf(record.Text)] {
			record.Scope = scope
			out.Emit(record)
			failed++
		}
	}
	if r.counted || r.totalled || failed > 0 {
		out.End(pipeline.Ending{Scope: scope, Totals: &totals, Partial: partial || !r.totalled})
	}
	*r = results{}
}

// readListing reads the lists of failures, errors and flakes.
func (s *surefire) readListing(line *pipeline.Line, level pipeline.Level, text string) bool {
	entry, ok := scan.CutPrefix(text, "Failed tests:", "Tests in error:", "Flaked tests:")
	if !ok && (!s.testing || level > pipeline.Info) {
		entry, ok = scan.CutPrefix(text, "Failures:", "Errors:", "Flakes:")
	}
	// Some versions start the list in the heading's line.
	if ok && (entry == "" || entry == " " || strings.HasPrefix(entry, "   ")) {
		s.listing = listingFailures
		s.spoke = true
		if strings.HasPrefix(text, "Flak") {
			s.listing = listingFlakes
		}
		s.readEntry(line, strings.TrimSpace(entry))
		return true
	}
	body := strings.TrimSpace(text)
	switch {
	case s.listing == notListing || level == pipeline.Info && body != "" && !strings.HasPrefix(body, "Run "):
		return false
	case strings.HasPrefix(body, "Run ") || level == pipeline.Unrated && !startsOldEntry(text):
		if last := len(s.listed) - 1; last >= 0 && s.listing == listingFailures {
			s.listed[last].Cover(line)
			s.listed[last].Detail.Add(pipeline.Quote{Text: body, Line: line.Number, Weight: pipeline.Cause})
		}
	default:
		s.readEntry(line, body)
	}
	return true
}

// startsOldEntry tells an entry without a level from a further line of a message.
func startsOldEntry(text string) bool {
	name, _ := cutEntry(strings.TrimPrefix(text, "  "))
	return scan.IsLetter(scan.At(name, 0)) && strings.ContainsAny(name, ".(") && !strings.HasSuffix(name, ".") && classOf(name) != ""
}

func (s *surefire) readEntry(line *pipeline.Line, text string) {
	name, message := cutEntry(text)
	switch {
	case name == "":
	case s.listing == listingFlakes && len(s.flakes) < maxHeld:
		if s.flakes == nil {
			s.flakes = map[string]bool{}
		}
		s.flakes[keyOf(name)] = true
	case s.listing == listingFailures && len(s.listed) < maxHeld:
		record := pipeline.NewRecord(pipeline.Test, pipeline.Fail, name)
		record.Cover(line)
		record.Detail.Add(pipeline.Quote{Text: message, Line: line.Number, Weight: pipeline.Cause})
		s.listed = append(s.listed, record)
	}
}

// cutEntry splits "CartTest.total:9->check:20 message" and "total(shop.CartTest): message".
// The message keeps the line numbers, which are no part of a test's name.
func cutEntry(text string) (name, message string) {
	depth := 0
	for i := range len(text) {
		switch c := text[i]; {
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			depth--
		case depth > 0:
		case c == ':' && scan.IsDigit(scan.At(text, i+1)):
			return text[:i], "line " + text[i+1:]
		case c == ' ' && strings.HasPrefix(text[i:], " on instance "): // TestNG
			return cutEntry(text[i+len(" on instance "):])
		case c == ':' || c == ' ':
			return text[:i], scan.Unindent(text[i+1:])
		}
	}
	return text, ""
}

// splitName reads "method(pkg.Class)" and "pkg.Class.method(Type)[1]".
func splitName(name string) (class, method string) {
	end := strings.IndexAny(name+"(", "([{")
	if class, method, ok := scan.CutLast(name[:end], "."); ok {
		if scan.IsUpper(scan.At(method, 0)) && !scan.IsUpper(scan.At(class, strings.LastIndexByte(class, '.')+1)) {
			return name[:end], "" // The class failed as a whole.
		}
		return class, method
	}
	_, class, _ = scan.CutLast(strings.TrimSuffix(name, ")"), "(")
	return class, name[:end]
}

// classOf returns the class in a test's name, without its package, or "" if there is none.
func classOf(name string) string {
	class, _ := splitName(name)
	class, _, _ = strings.Cut(class[strings.LastIndexByte(class, '.')+1:], ">")
	if !scan.IsUpper(scan.At(class, 0)) {
		return ""
	}
	return class
}

// keyOf returns what the spellings of one test's name have in common.
func keyOf(name string) string {
	_, method := splitName(name)
	index, _ := scan.Between(name, "[", "]")
	return classOf(name) + "." + method + "[" + index
}
