package git

import (
	"iter"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// A shortLine is a file in git status --short, or in either version of --porcelain.
type shortLine struct {
	// code is its state in the index and in the work tree.
	code      string
	old, path string
}

func parseShort(text string) (s shortLine, ok bool) {
	switch first := scan.At(text, 0); {
	case scan.At(text, 1) == ' ' && strings.IndexByte("12u", first) >= 0:
		return parseVersion2(text)
	case strings.HasPrefix(text, "? "):
		s = shortLine{code: "??", path: text[2:]}
	case strings.HasPrefix(text, "! "):
		s = shortLine{code: "!!", path: text[2:]}
	case scan.At(text, 2) == ' ':
		s.code = text[:2]
		s.old, s.path = cutRename(text[3:], text[0] == 'R' || text[0] == 'C' || text[1] == 'R' || text[1] == 'C')
	}
	if scan.At(s.path, 0) <= ' ' || !isCode(s.code) {
		return s, false
	}
	if s.path[0] == '"' || strings.IndexByte(s.path, ' ') < 0 {
		return s, true
	}
	// Only version 2 leaves a path with a space unquoted.
	return s, text[1] == ' ' && text[2] != ' ' && isFileName(s.path)
}

func parseVersion2(text string) (s shortLine, ok bool) {
	// So many fields stand before the path.
	count := map[byte]int{'1': 8, '2': 9, 'u': 10}[text[0]]
	if !scan.HasPrefix(text[min(len(text), len("1 MM ")):], "N... ", "S") {
		return s, false
	}
	s.code = text[2:4]
	s.path = text
	for range count {
		_, s.path, ok = strings.Cut(s.path, " ")
	}
	s.path, s.old, _ = strings.Cut(s.path, "\t")
	return s, ok && s.path != "" && isCode(s.code)
}

func isCode(code string) bool {
	if len(code) != 2 || code == "!!" || code == "??" || conflictOf(code) != "" {
		return len(code) == 2
	}
	// A build's "CC a.o" and "AR lib.a" are no states.
	if code[0] == ' ' || code[0] == '.' {
		return strings.IndexByte("MTADRCm?", code[1]) >= 0
	}
	return strings.IndexByte("MTADRC", code[0]) >= 0 && strings.IndexByte(" .MTDm?", code[1]) >= 0
}

func isBranchLine(text string) bool {
	return scan.HasPrefix(text, "# branch.", "# stash ", "## No commits yet on ", "## HEAD (no branch)") ||
		strings.HasPrefix(text, "## ") && !strings.Contains(strings.Split(text[len("## "):], " [")[0], " ")
}

// opensShortStatus wants nothing but such lines, up to the end or to a diff.
func opensShortStatus(line *pipeline.Line, ahead iter.Seq[string]) bool {
	var files, named int
	fits := func(text string) bool {
		s, ok := parseShort(text)
		if ok {
			files++
			if isFileName(s.path) {
				named++
			}
		}
		return ok || files == 0 && isBranchLine(text)
	}
	if !fits(line.Text) {
		return false
	}
	other, found := formats.Ahead(ahead).Find(func(text string) bool {
		isGap := text == "" && files > 0
		return !fits(text) && !isNotice(text) && !isGap
	})
	mostlyNamed := 2*named > files
	switch {
	case !found:
		return files > 1 && mostlyNamed
	case files >= manyFiles && mostlyNamed:
		return true
	}
	_, form := parseSummary(other)
	startsDiff := isGitHeader(other) || form == histogram || isCommitLine(other)
	return files > 0 && startsDiff
}

// manyFiles are a status whatever follows them.
const manyFiles = 40

func (p *statusParser) readShort(line *pipeline.Line, text string) formats.Verdict {
	s, ok := parseShort(text)
	switch {
	case !ok && len(p.groups) == 0 && isBranchLine(text):
		p.remark(text)
	case !ok:
		return formats.Leave
	case s.code == "??":
		p.add(line, standing{area: untracked}, "", s.path)
	case s.code == "!!":
		p.add(line, standing{area: ignored}, "", s.path)
	case conflictOf(s.code) != "":
		p.add(line, standing{unmerged, conflictOf(s.code)}, "", s.path)
	default:
		for i, area := range [...]area{staged, unstaged} {
			if at := strings.IndexByte("MADRCTm?", s.code[i]); at >= 0 {
				action, old := [...]string{"modified", "new file", "deleted", "renamed", "copied", "typechange", "modified", "modified"}[at], ""
				if s.code[i] == 'R' || s.code[i] == 'C' {
					old = s.old
				}
				p.add(line, standing{area, action}, old, s.path)
			}
		}
	}
	return formats.Take
}

func conflictOf(code string) string {
	switch code {
	case "UU":
		return "both modified"
	case "AA":
		return "both added"
	case "DD":
		return "both deleted"
	case "AU":
		return "added by us"
	case "UA":
		return "added by them"
	case "DU":
		return "deleted by us"
	case "UD":
		return "deleted by them"
	}
	return ""
}
