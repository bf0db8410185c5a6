package jsondoc

import (
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/internal/jsonscan"
	"github.com/pith/pith/pipeline"
)

const (
	// maxFaultText is how much of an error's value history knows it by.
	maxFaultText = 1000
	// maxFaultPath is how many steps of its path, from the end.
	maxFaultPath = 16
	// maxFaultKinds bounds the memory of which values have been seen.
	maxFaultKinds = 1000
)

// Faults follows the error fields of a document. One within another is a part of it.
type faults struct {
	// depth is the number of frames around the field being read, or 0.
	depth  int
	extent formats.Extent
	// filled says that the field holds something.
	filled bool

	count int
	// seen counts the fields by value, and early those that were not mere repeats.
	seen  map[string]int
	early int
}

// expectFault is called at the key of an error field.
func (r *Reader) expectFault() {
	// In a schema or a manifest, "error" is only the name of something.
	owner := r.sample.values[r.open[len(r.open)-1].at].key
	if r.faults.depth > 0 || scan.HasSuffix(owner, `"properties"`, `"schemas"`, `"definitions"`, `"$defs"`, `"responses"`, `ependencies"`) {
		return
	}
	r.faults.depth = len(r.open)
	r.faults.filled = false
	r.faults.extent = formats.ExtentAt(r.line, int(r.scanner.Start-r.origin))
}

// weighFault is called for each scalar of an error field.
func (r *Reader) weighFault() {
	switch token := &r.scanner.Token; {
	case r.faults.filled:
	case token.Kind == jsonscan.True:
		r.faults.filled = r.faults.depth == len(r.open)
	case token.Kind == jsonscan.Number:
		// With a fraction it is a measure, as in "error": 0.03.
		digits := strings.TrimPrefix(token.Text, "-")
		r.faults.filled = digits != "0" && scan.All(digits, scan.IsDigit)
	case token.Kind == jsonscan.String:
		text := strings.TrimSpace(jsonscan.Unquote(token.Text))
		r.faults.filled = !slices.ContainsFunc([]string{"", "0", "none", "null", "nil", "<nil>", "false", "ok", "success", "no error"},
			func(nothing string) bool { return strings.EqualFold(text, nothing) })
	}
}

// endFault emits the error field that has ended, and reports whether it holds anything.
func (r *Reader) endFault(at int) bool {
	ended := &r.sample.values[at]
	r.faults.depth = 0
	ended.urgency = 0
	if !r.faults.filled {
		return false
	}
	line := inliner{limit: maxFaultText}
	line.add(r.sample.values[at:])
	text := pipeline.Clip(string(line.text), maxFaultText)
	ended.urgency = int16(r.faults.rank(text))

	record := pipeline.Record{Role: pipeline.Item, Level: pipeline.Error, Text: r.path(ended) + ": " + text}
	r.faults.extent.Cover(&record, r.line, int(r.scanner.Stop-r.origin))
	r.out.Emit(&record)
	return true
}

// rank puts the first examples of each error before the further repeats of any.
func (f *faults) rank(text string) int {
	f.count++
	if f.seen == nil {
		f.seen = map[string]int{}
	}
	repeats, known := f.seen[text]
	if known || len(f.seen) < maxFaultKinds {
		f.seen[text]++
	}
	if repeats >= examples {
		return min(rankError+(len(f.seen)*examples+repeats)/errorsPerRank, pipeline.MaxOutlineRank)
	}
	f.early++
	return min(rankError+(f.early-1)/errorsPerRank, pipeline.MaxOutlineRank)
}

// path returns the JSON pointer of a value that has just ended.
func (r *Reader) path(ended *value) string {
	var pointer jsontext.Pointer
	step := func(v *value) {
		if v.key == "" {
			pointer = pointer.AppendToken(strconv.Itoa(v.index))
		} else {
			pointer = pointer.AppendToken(pipeline.Clip(jsonscan.Unquote(v.key), maxKey))
		}
	}
	frames := r.open[1:]
	if r.open[0].count == 1 {
		frames = frames[1:]
	}
	if len(frames) > maxFaultPath {
		frames = frames[len(frames)-maxFaultPath:]
		pointer = pointer.AppendToken(pipeline.Ellipsis)
	}
	for _, frame := range frames {
		step(&r.sample.values[frame.at])
	}
	step(ended)
	return string(pointer)
}
