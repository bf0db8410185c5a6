package runner

import (
	"strings"

	"github.com/pith/pith/formats/logs"
	"github.com/pith/pith/formats/scan"
)

// IsScript reports whether text ends in the extension of a file that can hold tests.
func IsScript(text string) bool {
	switch text[strings.LastIndexByte(text, '.')+1:] {
	case "js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "vue", "svelte", "coffee":
		return strings.Contains(text, ".")
	}
	return false
}

// Interrupts reports whether text comes from what started the tool: a package
// manager, make or the shell. It ends a message that has no end of its own.
func Interrupts(text string) bool {
	if script, ok := strings.CutPrefix(text, "> "); ok {
		name, _, _ := strings.Cut(script, " ")
		return strings.LastIndexByte(name, '@') > 0
	}
	return scan.Indent(text) == 0 && logs.IsWrapUp(text) ||
		scan.HasPrefix(text, "npm ERR! ", "npm error ", "\u2009E", " ELIFECYCLE ", "yarn run v", "Killed", "Terminated", "FATAL ERROR: ")
}

// IsAnnotation reports whether text repeats a failure for GitHub Actions.
func IsAnnotation(text string) bool {
	return strings.HasPrefix(text, "::error file=") && strings.Contains(text, ",title=")
}

// A Path holds the titles of the suites around a test, the outermost first.
type Path struct {
	// joined has each title and a separator, and ends says where each stops.
	joined []byte
	ends   []int
}

// maxDepth is far beyond any real nesting of suites.
const maxDepth = 64

// Depth is the number of suites.
func (p *Path) Depth() int { return len(p.ends) }

// Enter makes title the suite that follows the first depth ones.
func (p *Path) Enter(depth int, title, separator string) {
	const maxTitle = 1000
	p.Leave(depth)
	if len(p.ends) < maxDepth {
		p.joined = append(append(p.joined, title[:min(len(title), maxTitle)]...), separator...)
		p.ends = append(p.ends, len(p.joined))
	}
}

// Leave keeps only the first depth suites.
func (p *Path) Leave(depth int) {
	if depth >= len(p.ends) {
		return
	}
	p.ends = p.ends[:max(depth, 0)]
	p.joined = p.joined[:0]
	if len(p.ends) > 0 {
		p.joined = p.joined[:p.ends[len(p.ends)-1]]
	}
}

// Name returns the full name of a test within the suites.
func (p *Path) Name(title string) string { return string(p.joined) + title }

// CutDuration takes " (12 ms)", " (12ms)" or " (0.5ms)" off the end of a title.
func CutDuration(title string) (rest string, ok bool) {
	rest, ok = strings.CutSuffix(title, "ms)")
	rest = strings.TrimSuffix(rest, " ")
	start := scan.SkipBack(rest, len(rest), func(c byte) bool { return scan.IsDigit(c) || c == '.' })
	if !ok || start == len(rest) || !strings.HasSuffix(rest[:start], " (") {
		return title, false
	}
	return rest[:start-len(" (")], true
}
