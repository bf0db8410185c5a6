package php

import (
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// maxHeld is how many failures wait in case a list repeats them.
const maxHeld = 20_000

// A testdox reads --testdox, which names each test in prose under its class.
type testdox struct {
	class  string
	failed []*block
	// current is the failure whose message is being read.
	current *block
	// spaced says that the line before was blank, and repeating that the failures are listed again.
	used, spaced, repeating bool
}

func (d *testdox) read(out *formats.Output, line *pipeline.Line) bool {
	text := scan.Unindent(line.Text)
	if message, ok := scan.CutPrefix(text, "│", "┐", "├", "┴", "╵"); ok && d.used {
		if d.current != nil {
			d.current.add(line, strings.TrimPrefix(message, " "))
		}
		return true
	}
	mark, name, _ := strings.Cut(text, " ")
	level := doxLevel(mark)
	if level == pipeline.Unrated || scan.Indent(line.Text) != 1 {
		return false
	}
	if strings.HasSuffix(name, " ms") {
		name, _, _ = scan.CutLast(name, "  ")
	}
	d.used = true
	d.current = nil
	switch {
	case d.repeating:
	case level != pipeline.Fail:
		out.EmitTest(line, level, d.class, name)
	case len(d.failed) < maxHeld:
		d.current = newItem(level, name, line)
		d.current.record.Scope = d.class
		d.failed = append(d.failed, d.current)
	}
	return true
}

func doxLevel(mark string) pipeline.Level {
	switch mark {
	case "✔", "☢", "⚠":
		return pipeline.Pass
	case "✘":
		return pipeline.Fail
	case "↩", "∅":
		return pipeline.Skip
	}
	return pipeline.Unrated
}

// readHeading takes "Kiln (Shop\Tests\Kiln)". A class without a namespace
// looks like any output, so it is noted but left to the log.
func (d *testdox) readHeading(line *pipeline.Line) bool {
	text := line.Text
	if scan.HasPrefix(text, "Summary of non-successful tests:", "Summary of tests with ") {
		d.repeating = true
		return true
	}
	_, class, _ := scan.CutLast(text, " (")
	if class, ok := strings.CutSuffix(class, ")"); ok && strings.Contains(class, `\`) && !strings.Contains(class, " ") {
		d.class = pipeline.Copy(class)
		return true
	}
	if d.spaced && scan.IsUpper(text[0]) {
		d.class = pipeline.Copy(text)
	}
	return false
}

func (d *testdox) release(out *formats.Output) {
	for _, failed := range d.failed {
		out.Emit(failed.finish())
	}
	d.failed = nil
}
