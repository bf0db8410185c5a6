// Package printed hashes the lines that are not a tool's own results, so that a
// history can tell which are new, and what a green run prints too.
package printed

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/zeebo/xxh3"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/trace"
	"github.com/pith/pith/internal/ci"
	"github.com/pith/pith/internal/secrets"
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages/internal/normalize"
)

const (
	// maxLines and maxKinds bound what a history stores, at four bytes each.
	maxLines = 10_000
	maxKinds = 10_000
	// maxRead bounds the time that is spent on a large log.
	maxRead = 100_000
	// maxText is the most bytes that are kept of a line.
	maxText = 500
)

// A Collector reads the lines of each batch. The zero value is ready.
type Collector struct {
	printed pipeline.Printed
	hashes  map[uint32]bool
	kinds   map[uint32]bool
	// read holds the numbers of the lines that were read, in order.
	read   []int
	buffer []byte
}

// Add reads lines that the formats are done with.
func (c *Collector) Add(lines []pipeline.Line) {
	for i := range lines {
		line := &lines[i]
		if line.Claimed && !line.Printed || line.Continued {
			continue
		}
		if len(c.read) == maxRead {
			c.printed.Overflow = true
			return
		}
		c.read = append(c.read, line.Number)
		c.add(pipeline.Quote{Text: textOf(line), Line: line.Number})
	}
}

// textOf returns what a line says. A runner that speaks JSON wraps each printed line in an event.
func textOf(line *pipeline.Line) string {
	if line.Printed && strings.HasPrefix(line.Text, `{"`) {
		return cmp.Or(strings.TrimRight(gjson.Get(line.Text, "Output").Str, "\n"), line.Text)
	}
	return line.Text
}

func (c *Collector) add(quote pipeline.Quote) {
	text := secrets.Untag(strings.TrimSpace(quote.Text[:min(len(quote.Text), pipeline.MaxText)]))
	if text == "" || ci.IsBookkeeping(text) {
		return
	}
	if len(c.hashes) == maxLines && c.printed.Overflow {
		c.addKind(text) // No more lines are kept, so their hashes would tell nothing.
		return
	}
	c.buffer = normalize.AppendPrinted(c.buffer[:0], text)
	hash := uint32(xxh3.Hash(c.buffer))
	if c.hashes[hash] {
		return
	}
	if c.hashes == nil {
		c.hashes = map[uint32]bool{}
		c.kinds = map[uint32]bool{}
	}
	kind := c.addKind(text)
	if len(c.hashes) == maxLines {
		c.printed.Overflow = true
		return
	}
	c.hashes[hash] = true
	quote.Text = strings.Clone(pipeline.Clip(quote.Text, maxText))
	c.printed.Lines = append(c.printed.Lines, pipeline.PrintedLine{Quote: quote, Hash: hash, Kind: kind})
}

func (c *Collector) addKind(text string) uint32 {
	kind := KindOf(text)
	if len(c.kinds) < maxKinds {
		c.kinds[kind] = true
	}
	return kind
}

// KindOf hashes a line without its numbers. "0 failed" and "3 failed" stay apart, and so do status codes.
func KindOf(text string) uint32 {
	const usualLine = 256
	normal := normalize.Append(make([]byte, 0, usualLine), strings.TrimSpace(secrets.Untag(text)))
	normal = normalize.AppendCodes(normal, text)
	if scan.Alarm(text) >= pipeline.Alarming {
		normal = append(normal, '!')
	}
	return uint32(xxh3.Hash(normal))
}

// Finish adds what the formats have read as warnings, or as the output of failed tests.
func (c *Collector) Finish(groups []*pipeline.Group) pipeline.Printed {
	for _, group := range groups {
		switch {
		case group.Bulk || !group.Claimed():
		case group.Level == pipeline.Warn:
			c.add(pipeline.Quote{Text: group.Text, Line: group.Heading.Line})
		case group.Level == pipeline.Fail:
			c.addOutput(group.Detail)
		}
	}
	slices.SortStableFunc(c.printed.Lines, func(a, b pipeline.PrintedLine) int { return a.Line - b.Line })
	c.printed.Kinds = slices.Sorted(maps.Keys(c.kinds))
	return c.printed
}

// addOutput leaves out source and frames, which change with any edit nearby.
func (c *Collector) addOutput(detail pipeline.Detail) {
	for _, quote := range detail.Quotes {
		// A format may quote a line behind a label, which would make it a second line.
		if _, wasRead := slices.BinarySearch(c.read, quote.Line); wasRead {
			continue
		}
		isSource, _ := scan.CodeFrame(quote.Text)
		if quote.Weight != pipeline.Cause && !isSource && !trace.IsFrame(quote.Text) {
			c.add(quote)
		}
	}
}
