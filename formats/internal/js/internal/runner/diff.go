package runner

import (
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// A diff is the state of an expected-against-actual listing.
type diff struct {
	open bool
	// margin is the column of the + and - marks.
	margin int
	// repeated says that the values were compared before: Mocha adds its own
	// diff to the one in Node's message.
	repeated bool
	// legend is the first line of a legend that has two.
	legend string
	// unchanged are the last lines since a change, which say where the next is.
	unchanged [2]pipeline.Quote
	changes   scan.Changes
}

func (f *Failure) diffLine(text string, number int) bool {
	d, indent := &f.diff, scan.Indent(text)
	body := text[indent:]
	quote := pipeline.Quote{Text: body, Line: number, Weight: pipeline.Clue}
	switch {
	case d.legend != "" && strings.HasPrefix(body, "+ Received"):
		quote.Text = d.legend + " + Received"
		d.legend = ""
	case !d.open && scan.HasPrefix(body, "- Expected", "- Snapshot"):
		f.openDiff(indent)
		d.legend = strings.Clone(body[:len("- Expected")])
		return true
	case scan.HasPrefix(body, "+ expected - actual", "+ actual - expected"):
		f.openDiff(indent)
		if d.repeated {
			quote.Weight = pipeline.Context
		}
	case !d.open:
		return false
	case indent > d.margin || scan.HasPrefix(body, "@@ ", "..."):
		f.unchanged(pipeline.Quote{Text: text[min(d.margin, indent):], Line: number, Weight: pipeline.Context})
		return true
	case body[0] == '+' || body[0] == '-':
		f.Detail.Add(d.unchanged[0])
		f.Detail.Add(d.unchanged[1])
		d.unchanged = [2]pipeline.Quote{}
		quote.Weight = d.changes.Weigh(body[0])
		if d.repeated {
			quote.Weight = pipeline.Context
		}
	default:
		d.open = false
		return false
	}
	f.add(quote)
	return true
}

// unchanged holds a line until the next change. After a gap or the end of a
// value, the lines before would mislead.
func (f *Failure) unchanged(quote pipeline.Quote) {
	last := &f.diff.unchanged
	if scan.Indent(quote.Text) == 0 || strings.Trim(quote.Text, " ]}),") == "" {
		*last = [2]pipeline.Quote{}
	} else {
		*last = [2]pipeline.Quote{last[1], quote}
	}
}

func (f *Failure) openDiff(margin int) {
	f.demoteHint()
	f.diff = diff{open: true, margin: margin, repeated: f.diff.open}
}
