package declared

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/pith/pith/pipeline"
)

// fields are the named values that patterns have found. There are few, so a list is faster than a map.
type fields struct {
	ofLine     []field
	remembered []field
	// filled is the buffer of fill.
	filled []field
}

type field struct{ name, value string }

// actionFields are those that some action reads.
var actionFields = []string{
	"name", "scope", "key", "note", "message", "text", "file", "line", "column", "code", "severity",
	"passed", "failed", "skipped", "total", "errors", "warnings",
}

func newFields(remember []string) fields {
	var f fields
	for _, name := range remember {
		f.remembered = append(f.remembered, field{name: name})
	}
	return f
}

func (f *fields) nextLine() { f.ofLine = f.ofLine[:0] }

func (f *fields) set(name, value string) {
	for i := range f.remembered {
		if f.remembered[i].name == name {
			f.remembered[i].value = pipeline.Copy(value)
			return
		}
	}
	f.ofLine = append(f.ofLine, field{name, value})
}

func (f *fields) get(name string) string {
	for _, field := range slices.Backward(f.ofLine) {
		if field.name == name {
			return field.value
		}
	}
	for _, field := range f.remembered {
		if field.name == name {
			return field.value
		}
	}
	return ""
}

// fill sets each field to its template. All templates see the values from before.
func (f *fields) fill(templates map[string]string) {
	f.filled = f.filled[:0]
	for name, template := range templates {
		f.filled = append(f.filled, field{name, strings.TrimSpace(os.Expand(template, f.get))})
	}
	for _, field := range f.filled {
		f.set(field.name, field.value)
	}
}

// number reads a field that holds a number or a sum. A missing term is 0.
func (f *fields) number(name string) (sum int) {
	for term := range strings.SplitSeq(f.get(name), "+") {
		value, _ := strconv.ParseInt(strings.ReplaceAll(strings.TrimSpace(term), ",", ""), 10, 32)
		sum += max(int(value), 0)
	}
	return sum
}

// counts takes the passes from the total, if the runner does not state them.
func (f *fields) counts() pipeline.TestCounts {
	counts := pipeline.TestCounts{Passed: f.number("passed"), Failed: f.number("failed"), Skipped: f.number("skipped")}
	if f.get("passed") == "" {
		counts.Passed = max(f.number("total")-counts.Failed-counts.Skipped, 0)
	}
	return counts
}

func (f *fields) hasCounts() bool {
	return slices.ContainsFunc([]string{"passed", "failed", "skipped", "total"}, func(name string) bool { return f.get(name) != "" })
}

func (f *fields) place() pipeline.Place {
	return pipeline.Place{File: pipeline.Copy(f.get("file")), Line: f.number("line"), Column: f.number("column")}
}
