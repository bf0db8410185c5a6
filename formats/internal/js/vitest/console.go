package vitest

import (
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/pipeline"
)

// A console reads what tests print, which comes long before their failures do.
type console struct {
	tails testrun.Tails
	// open says that a message is being read, and empty that it has no line yet.
	open, empty bool
}

// begin reads "stdout | file > test", which the dot reporter's dots may precede.
func (c *console) begin(line *pipeline.Line) bool {
	text := line.Text
	if scan.At(text, 0) != 's' {
		text = strings.TrimLeft(text, dots)
	}
	rest, ok := scan.CutPrefix(text, "stdout | ", "stderr | ")
	if !ok {
		return false
	}
	label := "stdout: "
	if strings.HasPrefix(text, "stderr") {
		label = "stderr: "
	}
	file, name, _ := strings.Cut(rest, separator)
	c.tails.Begin(line, testrun.ID{Scope: file, Name: name}, label)
	c.open = true
	c.empty = true
	return true
}

// isDue reports whether a message has begun whose text is still to come.
func (c *console) isDue() bool { return c.open && c.empty }

func (c *console) add(line *pipeline.Line) {
	c.tails.Add(line)
	c.empty = false
}
