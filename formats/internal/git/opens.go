package git

import (
	"iter"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// minSummary is how many lines of a summary that has no total convince.
const minSummary = 3

var diffs = &formats.Format{
	Name:   "diff",
	Data:   true,
	Title:  "diff",
	Family: pipeline.Content,
	About:  "git diff, show, log and format-patch, diff -u and -r: commits, files, changes and conflicts",
	Signs: append(formats.Prefixes("diff ", "--- ", "commit ", "From ", "Index: "),
		formats.Sign{Leading: true}, formats.Sign{Suffix: "+"}, formats.Sign{Suffix: "-"}),
	Opens: func(line *pipeline.Line, ahead iter.Seq[string]) bool {
		return opensDiff(line, ahead) && !isWordDiff(ahead)
	},
	New: func(out *formats.Output) formats.Parser { return newDiffParser(out) },
}

// A test is what a line ahead must pass.
type test func(text string) bool

func startsWith(prefixes ...string) test {
	return func(text string) bool { return scan.HasPrefix(text, prefixes...) }
}

func isHunkHeader(text string) bool {
	var h hunk
	return h.open(text)
}

// followedBy reports whether the next lines pass the tests, one each.
func followedBy(ahead iter.Seq[string], tests ...test) bool {
	for text := range ahead {
		if isNotice(text) {
			continue
		}
		if !tests[0](text) {
			return false
		}
		tests = tests[1:]
		if len(tests) == 0 {
			return true
		}
	}
	return false
}

func opensDiff(line *pipeline.Line, ahead iter.Seq[string]) bool {
	text := line.Text
	switch {
	case isGitHeader(text):
		return followedBy(ahead, isExtendedHeader)
	case strings.HasPrefix(text, "diff "):
		return followedBy(ahead, startsWith("--- "), startsWith("+++ "), isHunkHeader) || followedBy(ahead, isHunkHeader)
	case strings.HasPrefix(text, "--- "):
		return followedBy(ahead, startsWith("+++ "), isHunkHeader)
	case strings.HasPrefix(text, "Index: "):
		return followedBy(ahead, startsWith("====="), startsWith("--- ", "diff "))
	case isCommitLine(text):
		return followedBy(ahead, startsWith("Author: ", "Merge: ", "tree ", "gpg: ", "Reflog: "))
	case isMailLine(text):
		return followedBy(ahead, startsWith("From: "))
	}
	if _, form := parseSummary(text); form == histogram || form != noSummary && line.Number <= formats.LeadingLines {
		return opensSummary(form, ahead)
	}
	if line.Number > formats.LeadingLines {
		return false
	}
	if _, _, ok := cutHash(text); ok && line.IsFirst() {
		return followedBy(ahead, func(next string) bool {
			_, form := parseSummary(next)
			return isGitHeader(next) || form != noSummary
		})
	}
	return text != "" && text[0] != '@' && isHunkHeader(text) && followedBy(ahead, startsWith("< ", "> "))
}

// isWordDiff reports whether the first hunk ahead marks words and not lines. Its
// lengths then mean nothing, and it is left to the log.
func isWordDiff(ahead iter.Seq[string]) bool {
	var inHunk, marksWords bool
	for text := range ahead {
		if !inHunk {
			inHunk = strings.HasPrefix(text, "@@ ")
			continue
		}
		if scan.HasPrefix(text, "+", "-") {
			return false
		}
		if scan.HasPrefix(text, "@@ ", "diff ") {
			break
		}
		_, removes := scan.Between(text, "[-", "-]")
		_, adds := scan.Between(text, "{+", "+}")
		marksWords = marksWords || removes || adds
	}
	return marksWords
}

// opensSummary wants --stat's total, or else nothing but lines of the same form
// up to the first patch.
func opensSummary(form summaryForm, ahead iter.Seq[string]) bool {
	lines := 1
	for text := range ahead {
		_, next := parseSummary(text)
		switch _, isTotal := parseTotal(text); {
		case next == form:
			lines++
		case isTotal, strings.HasPrefix(text, "diff "):
			return true
		case text != "" && !isNotice(text) && !strings.HasPrefix(text, "diff: "):
			return false
		}
	}
	return lines >= minSummary
}
