package curl

import (
	"html"
	"strings"

	"github.com/pith/pith/formats/internal/jsondoc"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// linesPerRank is how many lines of a body of text share a rank.
const linesPerRank = 2

// A body is what follows a response's headers.
type body struct {
	mediaType string
	// length is what the headers promise, or -1. If it is encoded, curl may
	// have printed more.
	length  int
	encoded bool
	json    *jsondoc.Reader

	// size and lines count the text read, without line ends.
	size, lines int
	// quotes are its start, for as long as there is room.
	quotes []pipeline.Quote
	room   int
	page   page
}

func (b *body) begun() bool { return b.json != nil || b.size > 0 }

func (b *body) inJSON() bool { return b.json != nil && !b.json.Done() && !b.json.Broken() }

// isJSON judges a body by its first line. A stream of JSON lines is a log.
func (b *body) isJSON(first string) bool {
	if scan.Contains(b.mediaType, "ndjson", "jsonl", "json-seq", "stream+json") {
		return false
	}
	return startsJSON(first) || strings.Contains(b.mediaType, "json") && jsondoc.Starts(first)
}

// mayEnd reports whether the body can be over after that many more bytes. That
// of a redirect or of a HEAD request is promised but not printed. Whether lines
// ended in CRLF is not known.
func (b *body) mayEnd(more int) bool {
	return b.size+more == 0 || b.size+more+len("\r\n")*b.lines >= b.length
}

func (b *body) isComplete() bool { return b.length >= 0 && !b.encoded && b.size+b.lines >= b.length }

func (b *body) add(text string, number int) {
	b.size += len(text)
	b.lines++
	if b.room <= 0 {
		return
	}
	rows := []string{pipeline.Unpad(text)}
	if strings.Contains(b.mediaType, "html") {
		rows = b.page.visible(text)
	}
	for _, row := range rows {
		if row != "" && b.room > 0 {
			b.quotes = append(b.quotes, pipeline.Quote{Text: pipeline.Copy(row), Line: number})
			b.room -= min(len(row), maxHeaderText)
		}
	}
}

// node returns the start of a body of text, which ends in the given line.
func (b *body) node(last int) *pipeline.Node {
	node := &pipeline.Node{WithChildren: true, Items: len(b.quotes)}
	for i, quote := range b.quotes {
		row := &pipeline.Node{Text: clip(quote.Text), Rank: min(rankText+i/linesPerRank, pipeline.MaxOutlineRank), From: i, To: i + 1}
		if i < linesPerRank {
			row.Rank = rankTelling
		}
		if row.Text != quote.Text {
			row.Longer = quote.Text
			row.LongerRank = row.Rank + 1
		}
		node.Children = append(node.Children, row)
	}
	if b.room <= 0 {
		node.Items++
	}
	node.Gap = func(gap pipeline.Gap) string {
		lines := pipeline.LineRange{First: b.quotes[min(gap.From, len(b.quotes)-1)].Line, Last: last}
		if gap.To < len(b.quotes) {
			lines.Last = b.quotes[gap.To-1].Line
		}
		return pipeline.Ellipsis + " more of the body" + gap.Ref.Bracketed(lines.Selector())
	}
	return node
}

// A page picks the text that a browser would show out of the lines of HTML.
type page struct {
	// until ends the tag, comment, script or style that is open.
	until string
}

// visible returns the text of a line, with a row for each block.
func (p *page) visible(text string) (rows []string) {
	var row strings.Builder
	flush := func() {
		rows = append(rows, strings.Join(strings.Fields(html.UnescapeString(row.String())), " "))
		row.Reset()
	}
	for found := true; found; {
		if p.until != "" {
			_, text, found = strings.Cut(text, p.until)
			if found {
				p.until = ""
			}
			continue
		}
		var words string
		words, text, found = strings.Cut(text, "<")
		row.WriteString(words)
		if !found {
			break
		}
		switch name := strings.TrimPrefix(text, "/"); name[:scan.Skip(name, 0, scan.IsAlnum)] {
		case "a", "b", "i", "em", "strong", "code", "span":
		default:
			flush()
		}
		p.until = endOf(text)
	}
	flush()
	return rows
}

// endOf returns what ends the markup that starts with "<" and the given text.
func endOf(markup string) string {
	for _, hidden := range []string{"script", "style", "svg"} {
		if strings.HasPrefix(markup, hidden) {
			return "</" + hidden + ">"
		}
	}
	if strings.HasPrefix(markup, "!--") {
		return "-->"
	}
	return ">"
}
