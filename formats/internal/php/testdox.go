package php

import (
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/pipeline"
)

// A testdox reads --testdox, which names each test in prose under its class.
type testdox struct {
	class string
	// current is the failure whose message is being read.
	current *block
	// spaced says that the line before was blank, and repeating that the failures are listed again.
	used, spaced, repeating bool
	// failed says that the run holds failures under their names in prose.
	failed bool
}

func (d *testdox) read(run *testrun.Run, line *pipeline.Line) bool {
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
	d.endBlock()
	if d.repeating {
		return true
	}
	var data string
	if level == pipeline.Fail {
		name, data = cutData(name)
	}
	failed := run.Result(line, testrun.ID{Scope: d.class, Name: name}, level)
	if failed != nil {
		d.failed = true
		d.current = &block{record: &failed.Record, data: pipeline.Copy(data)}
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
	if class, ok := doxClass(text); ok {
		d.class = pipeline.Copy(class)
		return true
	}
	if d.spaced && scan.IsUpper(text[0]) {
		d.class = pipeline.Copy(text)
	}
	return false
}

func doxClass(heading string) (class string, ok bool) {
	_, class, _ = scan.CutLast(heading, " (")
	class, ok = strings.CutSuffix(class, ")")
	return class, ok && strings.Contains(class, `\`) && !strings.Contains(class, " ")
}

func (d *testdox) endBlock() {
	if d.current != nil {
		d.current.finish()
		d.current = nil
	}
}
