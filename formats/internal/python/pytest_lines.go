package python

import (
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// banner reads a title that is centred between rows of fill: "=== FAILURES ===".
func banner(text string, fill byte) (title string, ok bool) {
	if scan.At(text, 0) != fill {
		return "", false
	}
	isFill := func(c byte) bool { return c == fill }
	start, end := scan.Skip(text, 0, isFill), scan.SkipBack(text, len(text), isFill)
	if end-start < len(" x ") || text[start] != ' ' || text[end-1] != ' ' {
		return "", false
	}
	if excess := len(text) - end - start; end == len(text) || excess < 0 || excess > 1 {
		return "", false
	}
	return text[start+1 : end-1], !strings.HasPrefix(text, "_ _ _ ")
}

// closingCount reads "1 failed, 2 passed in 0.12s", with or without its banner.
func closingCount(text string) (counts pipeline.TestCounts, ok bool) {
	if title, isBanner := banner(text, '='); isBanner {
		text = title
	}
	if !scan.IsDigit(scan.At(text, 0)) && !strings.HasPrefix(text, "no tests ") {
		return counts, false
	}
	tally, elapsed, _ := scan.CutLast(text, " in ")
	_, unit, timed := scan.Number(elapsed)
	if !timed || !scan.Shaped(unit, ".99s") && !scan.Shaped(unit, ".99 seconds") {
		return counts, false
	}
	if strings.HasPrefix(tally, "no tests ") || strings.Contains(tally, " collected") {
		return counts, true
	}
	for part := range strings.SplitSeq(tally, ", ") {
		if !scan.IsDigit(scan.At(part, 0)) {
			return counts, false
		}
		ok = addCount(&counts, part) || ok
	}
	return counts, ok
}

// addCount adds "2 passed", and reports whether the word is one of pytest's own.
func addCount(counts *pipeline.TestCounts, text string) bool {
	switch count, kind, _ := scan.Number(text); kind {
	case " passed", " xpassed":
		counts.Passed += count
	case " failed", " error", " errors":
		counts.Failed += count
	case " skipped", " xfailed":
		counts.Skipped += count
	case " deselected", " warning", " warnings", " rerun":
	default:
		return false
	}
	return true
}

// cutProgress takes off the right margin: "[ 63%]", "[ 3/17]" or "680.8us".
// Done says that it shows the last test.
func cutProgress(text string) (rest string, found, done bool) {
	text = strings.TrimRight(text, " ")
	if inner, ok := strings.CutSuffix(text, "]"); ok {
		open := scan.SkipBack(inner, len(inner), func(c byte) bool { return scan.IsDigit(c) || c == ' ' || c == '%' || c == '/' })
		share := scan.Unindent(inner[open:])
		ran, all, counted := strings.Cut(share, "/")
		if strings.HasSuffix(inner[:open], " [") && (counted || strings.HasSuffix(share, "%")) {
			return trimPadding(inner[:open-1]), true, share == "100%" || counted && ran == all
		}
	} else if number := strings.TrimRight(text, "ums"); number != text {
		start := scan.SkipBack(number, len(number), func(c byte) bool { return scan.IsDigit(c) || c == '.' })
		if strings.Contains(number[start:], ".") && scan.At(number, start-1) == ' ' {
			return trimPadding(number[:start]), false, false
		}
	}
	return text, false, false
}

func trimPadding(text string) string {
	const padding = "        "
	for strings.HasSuffix(text, padding) {
		text = text[:len(text)-len(padding)]
	}
	return strings.TrimRight(text, " ")
}

// isMark reports whether c stands for a test in a row of dots.
func isMark(c byte) bool {
	switch c {
	case '.', 'F', 'E', 's', 'x', 'X', 'R', 'u', 'y', ',':
		return true
	}
	return false
}

// cutFile takes the file off the start of a row of dots.
func cutFile(text string) (rest string, ok bool) {
	file, rest, _ := strings.Cut(text, " ")
	if scan.HasSuffix(file, ".py", ".rst", ".txt", ".md", ".ipynb", ".yml", ".yaml", ".feature") && !strings.Contains(file, ":") {
		return rest, true
	}
	return text, false
}

// cutNodeID splits "tests/a.py::test_b[x y] PASSED" after the test's ID.
func cutNodeID(text string) (id, rest string, ok bool) {
	id, rest, _ = strings.Cut(text, " ")
	colon := strings.IndexByte(id, ':')
	if colon < 0 || scan.At(id, colon+1) != ':' || strings.IndexByte(id[:colon], '.') < 0 {
		return "", text, false
	}
	if strings.IndexByte(id, '[') >= 0 && !strings.HasSuffix(id, "]") {
		id, rest = cutParameters(text, func(_, rest string) bool {
			_, ok := statusOf(rest)
			return ok
		})
	}
	if origin, ok := strings.CutPrefix(rest, "<- "); ok { // -vv names the file of an inherited test.
		_, rest, _ = strings.Cut(origin, " ")
	}
	return id, rest, true
}

// cutParameters ends an ID whose parameters may hold anything: at the first
// closing bracket that fits, or else the first of all.
func cutParameters(text string, fits func(id, rest string) bool) (id, rest string) {
	const maxTries = 16
	id = text
	for at, tries := 0, 0; tries < maxTries; tries++ {
		next := strings.Index(text[at:], "] ")
		if next < 0 {
			break
		}
		at += next + 1
		if fits(text[:at], text[at+1:]) {
			return text[:at], text[at+1:]
		} else if tries == 0 && !strings.HasSuffix(text, "]") {
			id = text[:at]
			rest = text[at+1:]
		}
	}
	return id, rest
}

// A status is pytest's word for an outcome.
type status struct {
	level pipeline.Level
	// errored says that the test failed outside its own body.
	errored bool
}

// statusWord reads a bare status. A rerun and a subtest have the level Info.
func statusWord(word string) (status, bool) {
	switch word {
	case "PASSED", "XPASS":
		return status{level: pipeline.Pass}, true
	case "FAILED", "FAIL":
		return status{level: pipeline.Fail}, true
	case "ERROR":
		return status{level: pipeline.Fail, errored: true}, true
	case "SKIPPED", "SKIP", "XFAIL", "xfail":
		return status{level: pipeline.Skip}, true
	case "RERUN", "RETRY":
		return status{level: pipeline.Info}, true
	}
	return status{level: pipeline.Info}, scan.HasPrefix(word, "SUBPASS", "SUBFAIL", "SUBSKIP", "SUBXFAIL")
}

// statusOf reads a status and the reason behind it, if any.
func statusOf(text string) (status, bool) {
	word, reason, _ := strings.Cut(text, " ")
	found, ok := statusWord(word)
	reason = withoutTiming(reason)
	hasReason := strings.HasPrefix(reason, "(") && found.level != pipeline.Fail
	endsWell := reason == "" || hasReason || found.level == pipeline.Info
	return found, ok && endsWell
}

// withoutTiming removes the "[0.25s]" that a plugin may put after a status.
func withoutTiming(text string) string {
	if timing, rest, ok := strings.Cut(text, "s]"); ok && scan.Shaped(timing, "[9") && !strings.Contains(timing, " ") {
		return strings.TrimPrefix(rest, " ")
	}
	return text
}

// titleOf returns the heading under which pytest explains the test with an ID.
func titleOf(id string) string {
	_, name, ok := strings.Cut(id, "::")
	if !ok {
		return id
	}
	end := strings.IndexAny(name+"[", "[ ")
	path, _, _ := strings.Cut(name[:end], "@") // xdist adds the test's group.
	return strings.ReplaceAll(strings.ReplaceAll(path, "::()", ""), "::", ".") + name[end:]
}
