package outline

import (
	"slices"
	"strings"

	"github.com/pith/pith/pipeline"
)

// spare returns how much text is held before any is given up. It is many budgets'
// worth, because what will be shown is known only at the end.
func spare(budget int) int {
	const ample = 256 << 10
	return min(16*budget, 2*budget+ample)
}

// shortestFile is about the least that a file's line takes.
const shortestFile = 16

// maxDetailedFiles is how many files get a line of their own under a budget above maxDetail.
const maxDetailedFiles = 25_000

// A Quote is a line of a file that a report may show.
type Quote struct {
	Text string
	// Index is its place among the lines of its excerpt.
	Index int
	// Depth is how many bytes of the same file deserve showing before it.
	Depth int
}

// An Excerpt holds the quotes that are left of some lines of a file.
type Excerpt struct{ Quotes []Quote }

// A Shelf holds the excerpts of many files to one depth, which shrinks as they
// grow in number.
type Shelf struct {
	budget, depth, held int
	excerpts            []*Excerpt
	// isBounded says that the report has room for more than the shelf may hold.
	isBounded bool
}

// NewShelf returns a shelf for a report of budget bytes.
func NewShelf(budget int) *Shelf {
	detail := DetailBudget(budget)
	return &Shelf{budget: detail, depth: 2 * detail, isBounded: detail < budget}
}

// HasRoom reports whether another file is worth a line and an excerpt of its own, after so many.
func (s *Shelf) HasRoom(files int) bool {
	if s.isBounded {
		return files < maxDetailedFiles && s.held <= spare(s.budget)
	}
	return files < s.budget/shortestFile
}

// Wants reports whether a quote at that depth would be kept.
func (s *Shelf) Wants(depth int) bool { return depth <= s.depth }

// Add copies a quote into an excerpt, unless it lies too deep.
func (s *Shelf) Add(excerpt *Excerpt, quote Quote) {
	if !s.Wants(quote.Depth) {
		return
	}
	if excerpt.Quotes == nil {
		s.excerpts = append(s.excerpts, excerpt)
	}
	quote.Text = strings.Clone(pipeline.Clip(quote.Text, min(max(s.budget/4, Width), pipeline.MaxText)))
	excerpt.Quotes = append(excerpt.Quotes, quote)
	for s.held += Size(quote.Text); s.held > spare(s.budget) && s.depth > 0; {
		s.depth /= 2
		s.held = 0
		for _, excerpt := range s.excerpts {
			excerpt.Quotes = slices.DeleteFunc(excerpt.Quotes, func(q Quote) bool { return q.Depth > s.depth })
			for _, quote := range excerpt.Quotes {
				s.held += Size(quote.Text)
			}
		}
	}
}

// Size returns what a line takes of the budget when it is first shown.
func Size(text string) int { return min(len(text), Width) + 1 }

// NamesFit reports whether lines that name files leave enough of the budget for
// what is in the files. If not, a Tree names them in fewer bytes.
func NamesFit(names *Queue, budget int) bool { return names.Size() <= budget*2/3 }
