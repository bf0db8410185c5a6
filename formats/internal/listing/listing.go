// Package listing reads lists of files and the results of searches in them.
package listing

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/internal/outline"
	"github.com/pith/pith/internal/words"
	"github.com/pith/pith/pipeline"
)

// Formats returns the formats of this package.
func Formats() formats.Registry { return formats.Registry{searchResults, fileListing} }

// How many of the largest entries are named. They are what du is run for.
const (
	largestFiles = 5
	largestUsage = 12
)

var fileListing = &formats.Format{
	Name:   "listing",
	Title:  "listing",
	Family: pipeline.Content,
	About:  "find, fd, ls -l, ls -R, tree and du: files by directory and extension, and the largest",
	Signs:  []formats.Sign{{Leading: true}},
	Opens: func(line *pipeline.Line, ahead iter.Seq[string]) bool {
		var e evidence
		return sample(line, ahead, e.weigh) && e.convinces()
	},
	New: func(out *formats.Output) formats.Parser {
		return &listingParser{stretch: stretch{out: out}, tree: outline.NewTree(out.Budget, "entry")}
	},
}

type listingParser struct {
	stretch
	reader reader
	tree   *outline.Tree
	dirs   int
	// largest is sorted by size, the largest first.
	largest []outline.Entry
	// usage sums the entries of du that are not within another.
	usage usage
}

func (p *listingParser) Read(line *pipeline.Line) formats.Verdict {
	text := p.envelope.Open(line)
	if p.complaint(line, text) {
		return p.take(line)
	}
	switch p.reader.read(text, line.Number) {
	case foreign:
		return p.pass(line)
	case closed:
		p.take(line)
		return formats.TakeLast
	case unreadable:
		p.complain(line, pipeline.Error, p.reader.entry.Dir+p.reader.entry.Name+": error opening dir")
		fallthrough
	case listed:
		p.add(&p.reader.entry)
	}
	return p.take(line)
}

func (p *listingParser) add(entry *outline.Entry) {
	limit := largestFiles
	if p.reader.style == diskUsage {
		limit = largestUsage
		p.tree.Totals = true
		p.usage.add(entry)
	}
	p.tree.Add(entry)
	if entry.IsDir {
		p.dirs++
	}
	if size := entry.Sums[0]; size > 0 && (len(p.largest) < limit || size > p.largest[limit-1].Sums[0]) {
		at, _ := slices.BinarySearchFunc(p.largest, size, func(e outline.Entry, size int64) int {
			return cmp.Or(cmp.Compare(size, e.Sums[0]), -1)
		})
		kept := outline.Entry{Name: pipeline.Copy(entry.Dir + entry.Name), Note: strings.Clone(entry.Note), Sums: entry.Sums}
		p.largest = slices.Insert(p.largest[:min(len(p.largest), limit-1)], at, kept)
	}
}

func (p *listingParser) Close() {
	if !p.tree.Totals {
		p.tree.Sum = byteSize
		p.tree.Unit = "B"
	}
	count, sums := p.tree.Count()
	headline := words.Count(count, "entry")
	switch p.reader.style {
	case longList:
		headline = words.Count(count-p.dirs, "file") + ", " + words.Count(p.dirs, "directory")
		fallthrough
	case drawnTree:
		headline = words.Join(", ", cmp.Or(p.reader.closing, headline), byteSize(sums))
	case diskUsage:
		headline = words.Join(", ", headline, p.usage.String(p.reader.closing))
	}
	var largest []string
	for _, entry := range p.largest {
		if !p.tree.Totals || entry.Sums[0] != p.usage.sum || p.usage.entries > 1 {
			largest = append(largest, entry.Name+" "+p.tree.WithUnit(entry.Note))
		}
	}
	var names outline.Queue
	sections := p.tree.Node(&names)
	names.Rank(p.out.Budget, 2, 600)
	if len(sections.Children) == 0 || sections.Children[0].Selector == "" {
		sections = outline.Title("ENTRIES", p.lines, sections)
	}
	outline.Emit(p.out, headline, fact("extensions: ", p.tree.Extensions()), fact("largest: ", strings.Join(largest, ", ")), sections)
}

// byteSize is for tools that count in bytes. Those without sizes sum to 0.
func byteSize(sums outline.Sums) string {
	if sums[0] <= 0 {
		return ""
	}
	return humanize.Bytes(uint64(sums[0]))
}

func fact(label, text string) *pipeline.Node {
	if text == "" {
		return nil
	}
	node := outline.Line(label + text)
	node.Rank = 1
	node.LongerRank = 100
	return node
}
