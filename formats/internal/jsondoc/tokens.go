package jsondoc

import (
	"strconv"

	"github.com/pith/pith/internal/jsonscan"
)

// A frame is an object or array that has not ended.
type frame struct {
	// at is its place in the sample.
	at    int
	field *field
	// latest is the field of the last key.
	latest *field
	count  int
	object bool
	// notable says that it holds an error, or something that may prove rare.
	notable bool
}

// predicted returns the member that followed last time, or nil.
func (f *frame) predicted() *field {
	if f.latest == nil {
		return f.field.first
	}
	return f.latest.next
}

func (r *Reader) readTokens() {
	for r.scanner.Next() {
		switch parent := &r.open[len(r.open)-1]; r.scanner.Kind {
		case jsonscan.Key:
			r.readKey(parent)
		case jsonscan.End:
			r.end()
		default:
			r.begin(parent)
		}
	}
}

func (r *Reader) readKey(parent *frame) {
	r.key = r.scanner.Text
	if found := parent.predicted(); found != nil && found.key == r.key {
		parent.latest = found
		r.topic = found.topic
	} else {
		parent.latest, r.topic = parent.field.member(r.key, parent.latest)
	}
	if r.topic == aboutErrors {
		r.expectFault()
	}
}

// begin reads a scalar, or the start of an object or array.
func (r *Reader) begin(parent *frame) {
	token := &r.scanner.Token
	next, field := r.sample.add(token.Kind, parent.count), parent.latest
	parent.count++
	if !parent.object {
		next.key = ""
		field = parent.field.element()
	} else {
		next.key = r.key
		if r.topic != plain {
			next.secret = r.isSecret(r.topic)
		}
	}
	if token.Kind.Opens() {
		next.open = true
		next.text = ""
		next.variant = nil
		if r.faults.depth == len(r.open) {
			next.urgency = rankError // So that it outlasts a pruning.
		}
		r.open = append(r.open, frame{at: len(r.sample.values) - 1, field: field, object: token.Kind == jsonscan.Object})
		return
	}
	next.text = token.Text
	next.count = int(token.Stop - token.Start)
	next.variant, next.nth = field.count(token.Kind, token.Text)
	if r.faults.depth > 0 {
		r.weighFault()
	} else if next.variant == nil && next.index < r.sample.breadth {
		return // There is nothing to decide, and the parent's end can see to pruning.
	}
	r.finish(len(r.sample.values)-1, false)
}

func (r *Reader) end() {
	closed := &r.open[len(r.open)-1]
	r.open = r.open[:len(r.open)-1]
	ended := &r.sample.values[closed.at]
	ended.open = false
	ended.count = closed.count
	ended.size = len(r.sample.values) - closed.at
	ended.variant, ended.nth = closed.field.count(ended.kind, shapeOf(closed.object, closed.count))
	r.finish(closed.at, closed.notable)
}

// shapeOf tells apart objects that lack a member, and arrays that are empty.
func shapeOf(isObject bool, count int) string {
	if !isObject {
		count = min(count, 1)
	}
	return strconv.Itoa(count)
}

// finish decides whether a value that has ended stays in the sample.
func (r *Reader) finish(at int, notable bool) {
	if r.faults.depth == len(r.open) {
		notable = r.endFault(at) || notable
	}
	ended := &r.sample.values[at]
	if notable || ended.variant != nil {
		r.open[len(r.open)-1].notable = true
	} else if ended.index >= r.sample.breadth {
		r.sample.drop(at)
		if parent := &r.open[len(r.open)-1]; !parent.object && r.faults.depth == 0 && len(r.open) > 1 && len(r.open) < maxShownDepth {
			r.skim(parent)
		}
	}
	if len(r.sample.values) > r.sample.limit {
		r.prune()
	}
}

// settle brings the values that have not ended up to date.
func (r *Reader) settle() {
	for _, frame := range r.open {
		unfinished := &r.sample.values[frame.at]
		unfinished.count = frame.count
		unfinished.size = len(r.sample.values) - frame.at
	}
}

func (r *Reader) prune() {
	r.settle()
	r.sample.prune()
	depth := 0
	for at := range r.sample.values {
		if r.sample.values[at].open {
			r.open[depth].at = at
			depth++
		}
	}
}
