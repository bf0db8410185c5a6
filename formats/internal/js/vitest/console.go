package vitest

import (
	"slices"
	"strings"

	"github.com/pith/pith/formats/internal/js/internal/runner"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

const (
	// maxRecent is how many tests' output waits for their file's result.
	maxRecent = 256
	// maxKept is how many tests' output, of files that failed, waits for the explanations.
	maxKept = 4000
	// maxGap bounds the input that recent output holds in memory: a message
	// is copied if the next is further off than this.
	maxGap = 32 << 10
)

// A console holds what tests printed, which comes long before their failures do.
type console struct {
	// recent is a ring, in which the test before next printed last.
	recent []output
	next   int
	// end is where in the input the last message stopped.
	end  int64
	kept map[source]*runner.Printed
	// open says that a message is being read, and empty that it has no line yet.
	open, empty bool
}

type source struct{ file, test string }

type output struct {
	source
	runner.Printed
}

func (o *output) detach() {
	o.file = pipeline.Copy(o.file)
	o.test = pipeline.Copy(o.test)
	o.Detach()
}

// begin reads "stdout | file > test", which the dot reporter's dots may precede.
func (c *console) begin(line *pipeline.Line) bool {
	text, label := line.Text, "stdout: "
	if scan.At(text, 0) != 's' {
		text = strings.TrimLeft(text, dots)
	}
	rest, ok := strings.CutPrefix(text, "stdout | ")
	if !ok {
		label = "stderr: "
		rest, ok = strings.CutPrefix(text, "stderr | ")
		if !ok {
			return false
		}
	}
	if len(c.recent) > 0 && line.Span.Start-c.end > maxGap {
		c.last().detach()
	}
	var from source
	from.file, from.test, _ = strings.Cut(rest, separator)
	if len(c.recent) == 0 || c.last().source != from {
		c.next %= maxRecent
		if c.next == len(c.recent) {
			c.recent = append(c.recent, output{})
		}
		c.next++
		c.last().source = from
		c.last().Reset()
	}
	c.last().Begin(label)
	c.open = true
	c.empty = true
	return true
}

func (c *console) last() *output { return &c.recent[c.next-1] }

// isDue reports whether a message has begun whose text is still to come.
func (c *console) isDue() bool { return c.open && c.empty }

func (c *console) add(line *pipeline.Line) {
	c.last().Add(line, line.Text)
	c.empty = false
	c.end = line.Span.End
}

// settle keeps the recent output of a file that has failed.
func (c *console) settle(file string, failed bool) {
	c.open = false
	if !failed {
		return
	}
	for i := range c.recent {
		recent := &c.recent[(c.next+i)%len(c.recent)]
		if recent.file != file || len(c.kept) >= maxKept {
			continue
		}
		if c.kept == nil {
			c.kept = map[source]*runner.Printed{}
		}
		kept := *recent
		kept.detach()
		c.kept[kept.source] = &kept.Printed
		recent.source = source{}
	}
}

// moveTo gives a failure what its test printed.
func (c *console) moveTo(failure *pipeline.Record, file string) {
	from := source{file, failure.Text}
	if printed := c.kept[from]; printed != nil {
		printed.MoveTo(failure)
	} else if at := slices.IndexFunc(c.recent, func(o output) bool { return o.source == from }); at >= 0 {
		c.recent[at].MoveTo(failure)
	}
}
