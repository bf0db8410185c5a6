package sinks

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pith/pith/pipeline"
)

// A BudgetError says that a report cannot be made that small.
type BudgetError struct{ Budget, Needed int }

func (e *BudgetError) Error() string {
	return fmt.Sprintf("the budget is too small: this report needs at least %d bytes", e.Needed)
}

// Fit marks the nodes that are shown, and returns the page to print: this one
// or its fallback.
func (p *Page) Fit(budget int) (*Page, error) {
	err := p.allocate(budget)
	if p.Fallback == nil || err == nil && !p.PrefersShorter {
		return p, err
	}
	fallback, fallbackErr := p.Fallback().Fit(budget)
	if err != nil || fallbackErr == nil && p.yieldsTo(fallback) {
		return fallback, fallbackErr
	}
	return p, nil
}

func (p *Page) yieldsTo(fallback *Page) bool {
	isShorter := len(fallback.String()) < len(p.String())
	return isShorter && (p.Rejects == nil || !p.Rejects(fallback))
}

// A slot is a node with its place in the tree.
type slot struct {
	*pipeline.Node
	parent *slot
	// from and to are the items of its parent's that it stands for.
	from, to int
	// shown are its children that are, in order, and covered counts their items.
	shown   []*slot
	covered int
}

// A request is a node's entry on the budget, for its text or its longer text.
type request struct {
	*slot
	rank   int
	longer bool
}

type allocator struct {
	ref      pipeline.Referrer
	requests []request
	used     int
}

func (p *Page) allocate(budget int) error {
	a := &allocator{ref: p.referrer(), used: len(p.Verbatim)}
	a.requests = make([]request, 0, nodeCount(p.Root))
	a.collect(&slot{Node: p.Root})
	slices.SortStableFunc(a.requests, func(x, y request) int { return cmp.Compare(x.rank, y.rank) })
	for _, request := range a.requests {
		if request.rank == 0 && !request.longer {
			a.used += a.show(request.slot)
		}
	}
	reserved := len(p.footer(-1))
	if a.used+reserved > budget {
		return &BudgetError{Budget: budget, Needed: a.used + reserved}
	}
	for i := 0; i < len(a.requests); i++ {
		limit := budget
		if p.Limit != nil {
			limit = min(budget, p.Limit(a.requests[i].rank))
		}
		if a.grant(a.requests[i], limit-reserved) || reserved == 0 {
			continue
		}
		// The footer shrinks as more is shown. Its refund goes to the request that
		// first lacks room, and is asked for once for each band.
		if i == 0 || a.requests[i-1].rank/rankBand != a.requests[i].rank/rankBand || a.requests[i-1].Shown {
			reserved = min(reserved, len(p.footer(-1)))
			a.grant(a.requests[i], limit-reserved)
		}
	}
	return nil
}

func nodeCount(node *pipeline.Node) int {
	count := 1
	for _, child := range node.Children {
		count += nodeCount(child)
	}
	return count
}

func (a *allocator) collect(s *slot) {
	if !s.WithChildren {
		a.requests = append(a.requests, request{slot: s, rank: s.Rank})
	}
	if s.Longer != "" {
		a.requests = append(a.requests, request{slot: s, rank: s.LongerRank, longer: true})
	}
	for i, child := range s.Children {
		from, to := itemsOf(s.Node, i)
		a.collect(&slot{Node: child, parent: s, from: from, to: to})
	}
}

// grant meets a request if that keeps the page within limit.
func (a *allocator) grant(request request, limit int) bool {
	if request.longer {
		if !request.Shown {
			return true
		}
		short := request.Text
		cost := -a.lineSize(request.slot)
		request.Text = request.Longer
		cost += a.lineSize(request.slot)
		if a.used+cost > limit {
			request.Text = short
			return false
		}
		a.used += cost
		return true
	}
	if request.Needs != nil && !request.Needs.Shown {
		return true
	}
	top := request.slot
	for top.parent != nil && !top.parent.Shown {
		top = top.parent
	}
	cost := a.show(request.slot)
	if a.used+cost <= limit {
		a.used += cost
		return true
	}
	for s := request.slot; s != top.parent; s = s.parent {
		s.hide()
	}
	return false
}

// show marks a node and its ancestors, and returns by how much the page grows.
// That can be less than nothing: a line may be shorter than the gap it fills.
func (a *allocator) show(s *slot) (cost int) {
	if s.Shown {
		return 0
	}
	s.Shown = true
	items := itemCount(s.Node)
	cost = a.lineSize(s) + lineSize(s.Close, "") + a.gapSize(s, 0, items, items)
	parent := s.parent
	if parent == nil {
		return cost
	}
	cost += a.show(parent)
	at, _ := slices.BinarySearchFunc(parent.shown, s, byPosition)
	from, to := 0, itemCount(parent.Node)
	if parent.OneGap {
		hidden := to - parent.covered
		cost += a.gapSize(parent, from, to, hidden-(s.to-s.from)) - a.gapSize(parent, from, to, hidden)
	} else {
		if at > 0 {
			from = parent.shown[at-1].to
		}
		if at < len(parent.shown) {
			to = parent.shown[at].from
		}
		cost += a.gapSize(parent, from, s.from, s.from-from) + a.gapSize(parent, s.to, to, to-s.to) - a.gapSize(parent, from, to, to-from)
	}
	parent.shown = slices.Insert(parent.shown, at, s)
	parent.covered += s.to - s.from
	return cost
}

func byPosition(a, b *slot) int { return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to)) }

func (s *slot) hide() {
	s.Shown = false
	if s.parent != nil {
		at, _ := slices.BinarySearchFunc(s.parent.shown, s, byPosition)
		at += slices.Index(s.parent.shown[at:], s)
		s.parent.shown = slices.Delete(s.parent.shown, at, at+1)
		s.parent.covered -= s.to - s.from
	}
}

func (a *allocator) lineSize(s *slot) int {
	size := lineSize(lineOf(s.Node, a.ref), "")
	if s.parent != nil {
		size += len(s.parent.Separator)
	}
	return size
}

func (a *allocator) gapSize(parent *slot, from, to, count int) int {
	return lineSize(gapOf(parent.Node, pipeline.Gap{From: from, To: to, Count: count, Ref: a.ref}), parent.Separator)
}

func lineSize(line, separator string) int {
	if line == "" {
		return 0
	}
	return len(line) + len(separator) + len("\n")
}
