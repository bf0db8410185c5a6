package git

import (
	"strings"

	"github.com/pith/pith/formats/scan"
)

// A summaryForm is a way to list changed files, a line each.
type summaryForm uint8

const (
	noSummary summaryForm = iota
	// histogram is --stat, counts is --numstat, and letters is --name-status or --raw.
	histogram
	counts
	letters
	// brief is the "Only in" and "Files differ" of diff -r.
	brief
	// namesOnly is --name-only, which only its place in a commit gives away.
	namesOnly
)

// A tally counts changed lines.
type tally struct{ added, removed int }

func (t *tally) add(other tally) {
	t.added += other.added
	t.removed += other.removed
}

// A summary is a file of which only the size of its change is known.
type summary struct {
	header
	tally
}

func parseSummary(text string) (summary, summaryForm) {
	switch first := scan.At(text, 0); {
	case first == ' ':
		return parseHistogram(text)
	case first == '-' || scan.IsDigit(first):
		return parseCounts(text)
	case first == ':' && scan.Shaped(text, ":999999 999999 "):
		fields, paths, _ := strings.Cut(text, "\t")
		return parseLetter(fields[strings.LastIndexByte(fields, ' ')+1:] + "\t" + paths)
	case scan.At(text, 1) == '\t' || scan.IsDigit(scan.At(text, 1)):
		return parseLetter(text)
	}
	return parseBrief(text)
}

// parseHistogram reads " path | 12 +++---". The marks are scaled down if they are many.
func parseHistogram(text string) (s summary, form summaryForm) {
	// Older gits end no line after an unmerged path.
	if _, rest, ok := scan.CutLast(text, " | Unmerged"); ok && rest != "" {
		text = rest
	}
	name, size, ok := scan.CutLast(text, " | ")
	if !ok || scan.At(text, 1) <= ' ' {
		return s, noSummary
	}
	size = scan.Unindent(size)
	lines, marks, isNumber := scan.Number(size)
	marks = strings.TrimPrefix(marks, " ")
	plus := scan.Skip(marks, 0, func(c byte) bool { return c == added })
	switch {
	case size == "Bin" || strings.HasPrefix(size, "Bin ") && strings.HasSuffix(size, " bytes"):
		s.note = "binary"
	case size == "Unmerged":
		s.action = "unmerged"
	case !isNumber || strings.Trim(marks[plus:], "-") != "":
		return s, noSummary
	case len(marks) > lines || marks == "" && lines > 0:
		return s, noSummary
	case len(marks) == lines:
		s.tally = tally{plus, lines - plus}
	case plus == len(marks):
		s.added = lines
	case plus == 0:
		s.removed = lines
	default:
		s.note = size[:len(size)-len(marks)] + "lines changed"
	}
	s.setPaths(strings.TrimSpace(name))
	return s, histogram
}

// setPaths reads a path, or a rename: "old => new" or "src/{old => new}/a.go".
func (s *summary) setPaths(text string) {
	old, name, renamed := strings.Cut(text, " => ")
	if !renamed {
		s.path = unquote(text)
		return
	}
	start, from, opens := strings.Cut(old, "{")
	to, end, closes := strings.Cut(name, "}")
	if opens && closes {
		old = strings.Replace(start+from+end, "//", "/", 1)
		name = strings.Replace(start+to+end, "//", "/", 1)
	}
	s.oldPath = unquote(old)
	s.path = unquote(name)
	s.action = "renamed"
}

func parseCounts(text string) (s summary, form summaryForm) {
	name, isBinary := strings.CutPrefix(text, "-\t-\t")
	if isBinary {
		s.note = "binary"
	} else {
		var first, second bool
		s.added, name, first = scan.Number(text)
		s.removed, name, second = scan.Number(strings.TrimPrefix(name, "\t"))
		if !first || !second || scan.At(name, 0) != '\t' {
			return s, noSummary
		}
		name = name[1:]
	}
	if !isFileName(name) {
		return s, noSummary
	}
	s.setPaths(name)
	return s, counts
}

// isFileName tells a path from a cell of a table.
func isFileName(text string) bool {
	if text == "" || text[0] <= ' ' || strings.Contains(text, "\t") || strings.Contains(text, ": ") {
		return false
	}
	base := strings.TrimSuffix(text[strings.LastIndexByte(text, ' ')+1:], `"`)
	if scan.IsFile(base) || text[0] == '.' {
		return true
	}
	isPath := strings.Contains(text, "/") && !scan.IsDigit(text[len(text)-1])
	return isPath ||
		scan.HasSuffix(text, "file", "LICENSE", "README", "CHANGELOG", "NOTICE", "VERSION", "OWNERS", "BUILD")
}

// actionOf returns the word for one of git's status letters.
func actionOf(letter byte) (action string, ok bool) {
	at := strings.IndexByte("MADRCTU", letter)
	return [...]string{"", "new", "deleted", "renamed", "copied", "type changed", "unmerged"}[max(at, 0)], at >= 0
}

// parseLetter reads "M\tpath" and "R100\told\tnew".
func parseLetter(text string) (s summary, form summaryForm) {
	code, name, _ := strings.Cut(text, "\t")
	action, ok := actionOf(scan.At(code, 0))
	if old, renamed, isPair := strings.Cut(name, "\t"); isPair && len(code) > 1 {
		s.oldPath = unquote(old)
		name = renamed
	}
	if !ok || len(code) > 1 && !scan.All(code[1:], scan.IsDigit) {
		return s, noSummary
	}
	isOneWord := scan.IsLetter(scan.At(name, 0)) && !strings.ContainsAny(name, " \t")
	if !isOneWord && !isFileName(name) {
		return s, noSummary
	}
	s.path = unquote(name)
	s.action = action
	return s, letters
}

func parseBrief(text string) (s summary, form summaryForm) {
	if name, ok := strings.CutPrefix(text, "* Unmerged path "); ok {
		s.path = name
		s.action = "unmerged"
		return s, brief
	}
	if rest, ok := strings.CutPrefix(text, "Only in "); ok {
		if dir, name, ok := strings.Cut(rest, ": "); ok {
			s.path = strings.TrimSuffix(dir, "/") + "/" + name
			s.note = "only on this side"
			return s, brief
		}
	}
	rest, ok := scan.CutPrefix(text, "Files ", "Binary files ", "Symbolic links ")
	if rest, differ := strings.CutSuffix(rest, " differ"); ok && differ {
		_, s.path, ok = strings.Cut(rest, " and ")
		if text[0] == 'B' {
			s.note = "binary"
		}
		if ok {
			return s, brief
		}
	}
	return s, noSummary
}

// parseTotal reads " 3 files changed, 10 insertions(+), 2 deletions(-)".
func parseTotal(text string) (total totals, ok bool) {
	var rest string
	total.files, rest, ok = scan.Number(strings.TrimPrefix(text, " "))
	if !ok || !scan.HasPrefix(rest, " file changed", " files changed") {
		return total, false
	}
	for part := range strings.SplitSeq(rest, ", ") {
		if count, label, _ := scan.Number(part); strings.HasPrefix(label, " insertion") {
			total.added = count
		} else if strings.HasPrefix(label, " deletion") {
			total.removed = count
		}
	}
	return total, true
}

// isSummaryNote reports whether text is a line of --summary, about a file that is listed above it.
func isSummaryNote(text string) bool {
	return scan.HasPrefix(text, " create mode ", " delete mode ", " mode change ") ||
		scan.HasPrefix(text, " rename ", " copy ", " rewrite ") && strings.HasSuffix(text, "%)")
}
