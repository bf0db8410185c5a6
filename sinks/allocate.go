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
// or its rival.
func (p *Page) Fit(budget int) (*Page, error) {
	err := p.allocate(budget)
	if p.Rival == nil || err == nil && !p.YieldsToShorter {
		return p, err
	}
	rival, rivalErr := p.Rival.Fit(budget)
	if err != nil || rivalErr == nil && len(rival.String()) < len(p.String()) {
		return rival, rivalErr
	}
	return p, nil
}

// A seat is a node with its place in the tree.
type seat struct {
	*pipeline.Node
	parent *seat
	// from and to are the items of its parent's that it stands for.
	from, to int
	// shown are its children that are, in order, and covered counts their items.
	shown   []*seat
	covered int
}

// A bid is a node's claim on the budget, for its text or its longer text.
type bid struct {
	*seat
	rank   int
	longer bool
}

type allocator struct {
	ref  pipeline.Referrer
	bids []bid
	used int
}

func (p *Page) allocate(budget int) error {
	a := &allocator{ref: p.referrer(), used: len(p.Verbatim)}
	a.collect(&seat{Node: p.Root})
	slices.SortStableFunc(a.bids, func(x, y bid) int { return cmp.Compare(x.rank, y.rank) })
	for _, bid := range a.bids {
		if bid.rank == 0 && !bid.longer {
			a.used += a.show(bid.seat)
		}
	}
	reserved := len(p.footer(-1))
	if a.used+reserved > budget {
		return &BudgetError{Budget: budget, Needed: a.used + reserved}
	}
	for i := 0; i < len(a.bids); i++ {
		if a.grant(a.bids[i], budget-reserved) || reserved == 0 {
			continue
		}
		// The footer shrinks as more is shown. Its refund goes to the bid that
		// first lacks room, and is asked for once for each band.
		if i == 0 || a.bids[i-1].rank/rankBand != a.bids[i].rank/rankBand || a.bids[i-1].Shown {
			reserved = min(reserved, len(p.footer(-1)))
			a.grant(a.bids[i], budget-reserved)
		}
	}
	return nil
}

func (a *allocator) collect(s *seat) {
	if !s.WithChildren {
		a.bids = append(a.bids, bid{seat: s, rank: s.Rank})
	}
	if s.Longer != "" {
		a.bids = append(a.bids, bid{seat: s, rank: s.LongerRank, longer: true})
	}
	for i, child := range s.Children {
		from, to := itemsOf(s.Node, i)
		a.collect(&seat{Node: child, parent: s, from: from, to: to})
	}
}

// grant meets a bid if that keeps the page within limit.
func (a *allocator) grant(bid bid, limit int) bool {
	if bid.longer {
		if !bid.Shown {
			return true
		}
		short := bid.Text
		cost := -a.lineSize(bid.seat)
		bid.Text = bid.Longer
		cost += a.lineSize(bid.seat)
		if a.used+cost > limit {
			bid.Text = short
			return false
		}
		a.used += cost
		return true
	}
	if bid.Twin != nil && bid.Twin.Shown && !bid.Shown {
		bid.Text = bid.Echo
		bid.Longer = bid.Echo
		if bid.Echo == "" {
			return true
		}
	}
	top := bid.seat
	for top.parent != nil && !top.parent.Shown {
		top = top.parent
	}
	cost := a.show(bid.seat)
	if a.used+cost <= limit {
		a.used += cost
		return true
	}
	for s := bid.seat; s != top.parent; s = s.parent {
		s.hide()
	}
	return false
}

// show marks a node and its ancestors, and returns by how much the page grows.
// That can be less than nothing: a line may be shorter than the gap it fills.
func (a *allocator) show(s *seat) (cost int) {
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
	at, _ := slices.BinarySearchFunc(parent.shown, s, bySeat)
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
	parent.covered = parent.covered + s.to - s.from
	return cost
}

func bySeat(a, b *seat) int { return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to)) }

func (s *seat) hide() {
	s.Shown = false
	if s.parent != nil {
		at, _ := slices.BinarySearchFunc(s.parent.shown, s, bySeat)
		at += slices.Index(s.parent.shown[at:], s)
		s.parent.shown = slices.Delete(s.parent.shown, at, at+1)
		s.parent.covered = s.parent.covered - (s.to - s.from)
	}
}

func (a *allocator) lineSize(s *seat) int {
	size := lineSize(lineOf(s.Node, a.ref), "")
	if s.parent != nil {
		size += len(s.parent.Separator)
	}
	return size
}

func (a *allocator) gapSize(parent *seat, from, to, count int) int {
	return lineSize(gapOf(parent.Node, pipeline.Gap{From: from, To: to, Count: count, Ref: a.ref}), parent.Separator)
}

func lineSize(line, separator string) int {
	if line == "" {
		return 0
	}
	return len(line) + len(separator) + len("\n")
}
