package sinks

import (
	"strings"

	"github.com/pith/pith/pipeline"
)

// The parameters of a terminal's escape for each style. They use the reader's own palette.
const (
	bold   = "1"
	dim    = "2"
	red    = "31"
	green  = "32"
	yellow = "33"
)

// Coloured returns the report's Text with a terminal's colour escapes added, and nothing else changed.
// Input that is shown whole gets none.
func (r *Report) Coloured() string {
	if r.page == nil {
		return r.Text
	}
	return strings.Replace(r.Text, r.page.String(), r.page.coloured(), 1)
}

func (p *Page) coloured() string {
	lines := printer{ref: p.referrer(), paint: p.paint}.appendLines(nil, p.Root)
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(line + "\n")
	}
	text.WriteString(p.Verbatim)
	for line := range strings.Lines(p.footer(len(p.body()))) {
		content, _ := strings.CutSuffix(line, "\n")
		text.WriteString(styled(dim, content) + line[len(content):])
	}
	return p.finish(text.String())
}

// paint styles a line as its node says. Only the references in it are searched for,
// by an ID that the input cannot hold, since that is a hash of the input.
func (p *Page) paint(line string, from origin) string {
	style := from.style
	var painted strings.Builder
	write := func(text string) {
		if at := strings.LastIndex(text, style.News); style.News != "" && at >= 0 {
			painted.WriteString(styled(codeOf(style), text[:at]) + styled(bold+";"+yellow, style.News))
			text = text[at+len(style.News):]
		}
		painted.WriteString(styled(codeOf(style), text))
	}
	for {
		start, end := p.findReference(line, style.Reference)
		write(line[:start])
		painted.WriteString(styled(dim, line[start:end]))
		line = line[end:]
		if line == "" {
			return painted.String()
		}
	}
}

// findReference returns where a line's first reference stands, or else the line's end twice.
func (p *Page) findReference(line, earlier string) (start, end int) {
	if earlier != "" && strings.HasSuffix(line, earlier) {
		return len(line) - len(earlier), len(line)
	}
	own := p.referrer()("")
	start = strings.Index(line, own)
	if own == "" || start < 0 {
		return len(line), len(line)
	}
	end = start + len(own)
	if strings.HasSuffix(line[:start], "[") {
		return start - len("["), end + strings.IndexByte(line[end:], ']') + len("]")
	}
	return start, end
}

func codeOf(style pipeline.Style) string {
	var codes []string
	if style.IsTitle {
		codes = append(codes, bold)
	}
	switch style.Tone {
	case pipeline.Bad:
		codes = append(codes, red)
	case pipeline.Good:
		codes = append(codes, green)
	case pipeline.Doubtful:
		codes = append(codes, yellow)
	case pipeline.Faint:
		codes = append(codes, dim)
	case pipeline.Neutral:
	}
	return strings.Join(codes, ";")
}

func styled(code, text string) string {
	if code == "" || text == "" {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

// verdictStyle is that of a line that says how the run went.
func (l *layout) verdictStyle() pipeline.Style {
	switch {
	case l.failed:
		return pipeline.Style{Tone: pipeline.Bad}
	case l.Passed:
		return pipeline.Style{Tone: pipeline.Good}
	}
	return pipeline.Style{}
}

// toneOf keeps red for a run that did not pass, whatever a green one logs.
func (l *layout) toneOf(level pipeline.Level) pipeline.Tone {
	switch {
	case level >= pipeline.Error && !l.Passed:
		return pipeline.Bad
	case level >= pipeline.Warn:
		return pipeline.Doubtful
	}
	return pipeline.Neutral
}

// newsOf returns a mark such as " (new)" if history has something new to say of any of the groups.
func newsOf(mark string, groups ...*pipeline.Group) string {
	for _, group := range groups {
		if s := group.Standing; s.New || s.Changed || s.Flaky {
			return mark
		}
	}
	return ""
}

func withStyle(node *pipeline.Node, style pipeline.Style) *pipeline.Node {
	node.Style = &style
	return node
}
