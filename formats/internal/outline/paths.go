package outline

import (
	"math"

	"github.com/pith/pith/pipeline"
)

// A pathList spells out paths in full. Past maxDetail it packs them into rows as
// wide as a report allows, which take little more memory than their text.
type pathList struct {
	// size is what all paths take of a report.
	size  int
	first []Item
	wide  []Item
	// open is the row being filled, with openCount paths.
	open      []byte
	openCount int
}

func (p *pathList) add(path string) {
	p.size += len(path) + itemOverhead
	if p.size <= maxDetail {
		p.first = append(p.first, Item{Text: path, Count: 1})
		return
	}
	if len(p.open)+itemOverhead+len(path) > pipeline.MaxText {
		p.endRow()
	}
	separator := ", "
	if p.openCount == 0 {
		separator = "  "
	}
	p.open = append(p.open, separator...)
	p.open = append(p.open, path...)
	p.openCount++
}

func (p *pathList) endRow() {
	if p.openCount > 0 {
		p.wide = append(p.wide, Item{Text: string(p.open), Count: p.openCount})
	}
	p.open = p.open[:0]
	p.openCount = 0
}

// addRows adds the rows to parent and to the queue.
func (p *pathList) addRows(parent *pipeline.Node, queue *Queue) {
	p.endRow()
	Rows(parent, p.first, queue, 1)
	for _, row := range p.wide {
		queue.Add(Append(parent, &pipeline.Node{Text: row.Text}, row.Count), math.MaxFloat64, 0)
	}
}
