package curl

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/internal/jsondoc"
	"github.com/pith/pith/formats/internal/outline"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/internal/words"
	"github.com/pith/pith/pipeline"
)

// The ranks of an exchange's lines, which compete with those of a JSON body.
const (
	rankStatus = 1
	// rankTelling is for headers that say what to do next.
	rankTelling = 2
	rankUseful  = 14
	rankText    = 15
	rankHeader  = 60

	// maxHeaders are kept of one exchange, at maxHeaderText bytes each.
	maxHeaders    = 100
	maxHeaderText = 300
	// exchangeCost is the budget for each exchange that is spelled out.
	exchangeCost = 400
)

// An exchange is a response, with its request if curl printed that.
type exchange struct {
	lines pipeline.LineRange
	// target is the request's method and path.
	target string
	code   int
	failed bool
	// brief says that it will only be counted.
	brief bool
	// sent and received are the two heads, with their headers as children.
	sent, received pipeline.Node
	body           body
}

// after returns the exchange that starts at first. It takes the place of the
// one before, which may be nil, if no outline points into that.
func (e *exchange) after(first *pipeline.Line, budget int) *exchange {
	if e == nil || !e.brief {
		e = new(exchange)
	}
	*e = exchange{lines: pipeline.LineRange{First: first.Number, Last: first.Number}, body: body{length: -1, room: budget}}
	return e
}

func clip(text string) string { return strings.Clone(pipeline.Clip(text, maxHeaderText)) }

func (e *exchange) request(text string) {
	target, _, _ := scan.CutLast(text, " ")
	e.sent.Text = "> " + clip(text)
	e.target = clip(target)
}

func (e *exchange) status(text string) {
	e.received.Text = clip(text)
	e.code = statusCode(text)
}

func (e *exchange) requestHeader(text string) {
	rank := rankHeader
	switch name, _ := cutHeader(text); name {
	case "host", "authorization", "content-type":
		rank = rankUseful
	case "user-agent", "accept", "content-length":
		rank = 0
	}
	addHeader(&e.sent, text, rank)
}

func (e *exchange) header(text string) {
	if e.brief && text[0]|0x20 != 'c' {
		return
	}
	name, value := cutHeader(text)
	switch name {
	case "content-type":
		e.body.mediaType = strings.ToLower(value)
	case "content-length":
		if length, _, ok := scan.Number(value); ok {
			e.body.length = length
		}
	case "content-encoding":
		e.body.encoded = true
	}
	if !e.brief {
		addHeader(&e.received, text, rankOf(name))
	}
}

func cutHeader(text string) (name, value string) {
	name, value, _ = strings.Cut(text, ":")
	return strings.ToLower(name), scan.Unindent(value)
}

// rankOf returns the rank of a response's header, or 0 for one that is only counted.
func rankOf(name string) int {
	switch name {
	case "location", "retry-after", "www-authenticate", "proxy-authenticate", "allow", "warning":
		return rankTelling
	case "content-type", "content-length", "content-range", "link", "deprecation", "sunset":
		return rankUseful
	case "date", "connection", "keep-alive", "transfer-encoding", "vary", "alt-svc", "accept-ranges", "nel", "report-to", "pragma",
		"strict-transport-security", "x-content-type-options", "x-frame-options", "x-xss-protection", "referrer-policy",
		"content-security-policy", "permissions-policy", "access-control-expose-headers":
		return 0
	}
	switch {
	case scan.Contains(name, "error", "grpc-"):
		return rankTelling
	case scan.Contains(name, "request-id", "requestid", "trace-id", "correlation-id", "ratelimit-remaining", "total"):
		return rankUseful
	}
	return rankHeader
}

func addHeader(head *pipeline.Node, text string, rank int) {
	head.Items++
	if rank > 0 && len(head.Children) < maxHeaders {
		head.Children = append(head.Children, &pipeline.Node{Text: "  " + clip(text), Rank: rank, From: head.Items - 1, To: head.Items})
	}
}

// outline returns the heads and the start of a body of text. The reference of
// its first line is the whole exchange.
func (e *exchange) outline() pipeline.Outline {
	root := &pipeline.Node{WithChildren: true}
	for _, head := range []*pipeline.Node{&e.sent, &e.received} {
		if head.Text == "" {
			continue
		}
		head.Rank = rankStatus
		head.OneGap = true
		if len(root.Children) == 0 {
			head.Selector = e.lines.Selector()
		}
		head.Gap = func(gap pipeline.Gap) string {
			if gap.Count == head.Items {
				return ""
			}
			return outline.More("  ", gap.Count, "header")
		}
		root.Children = append(root.Children, head)
	}
	root.Children = append(root.Children, e.body.node(e.lines.Last))
	return pipeline.Outline{Root: root}
}

// A tally spells out the first exchanges and the first failed ones, and counts the rest.
type tally struct {
	shown, shownFailed int
	codes              map[int]int
	lines              pipeline.LineRange
	spare              *jsondoc.Reader
}

// admit decides whether an exchange is spelled out, once its status is known.
func (t *tally) admit(e *exchange, budget int) {
	shown := &t.shown
	if e.failed {
		shown = &t.shownFailed
	}
	e.brief = *shown > budget/exchangeCost
	*shown++
}

// readerFor returns a reader for an exchange's JSON body.
func (t *tally) readerFor(e *exchange, out *formats.Output) *jsondoc.Reader {
	if !e.brief {
		return jsondoc.NewReader(out)
	}
	if t.spare == nil {
		t.spare = jsondoc.NewReader(out)
	}
	t.spare.Reset()
	return t.spare
}

func (t *tally) add(out *formats.Output, e *exchange) {
	if e.code == 0 {
		t.admit(e, out.Budget)
	}
	if !e.brief {
		out.Outline(e.outline())
		if e.body.json != nil {
			out.Outline(e.body.json.Close())
		}
		return
	}
	if e.body.inJSON() {
		out.CutOff()
	}
	if t.codes == nil {
		t.codes = map[int]int{}
		t.lines.First = e.lines.First
	}
	t.codes[e.code]++
	t.lines.Last = e.lines.Last
}

func (t *tally) close(out *formats.Output) {
	if t.codes == nil {
		return
	}
	var counts []string
	for _, code := range slices.Sorted(maps.Keys(t.codes)) {
		counts = append(counts, cmp.Or(strings.TrimPrefix(fmt.Sprint(code), "0"), "no response")+" x"+words.Number(t.codes[code]))
	}
	text := pipeline.Clip(pipeline.Ellipsis+" more responses: "+strings.Join(counts, ", "), maxHeaderText)
	// Rank 0 puts it before the exchanges, which must not crowd it out.
	out.Outline(pipeline.Outline{Root: &pipeline.Node{Text: text, Selector: t.lines.Selector()}})
}
