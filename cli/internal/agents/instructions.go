package agents

import (
	"errors"
	"strings"
)

const (
	blockStart = "<!-- pith:begin -->"
	blockEnd   = "<!-- pith:end -->"

	instructionText = "## Test and build output\n\n" +
		"- Run tests, builds and linters as `pith run -- COMMAND`, such as `pith run -- npm test`. It prints a short\n" +
		"  report with every failure and what changed since the last run, and exits with the command's status.\n" +
		"  Do not pipe it into `head`, `tail` or `grep`.\n" +
		"- Shorten a long log with `pith reduce FILE` or `COMMAND 2>&1 | pith`.\n" +
		"- To see what a report leaves out, do not run the command again: `pith expand REF` prints the original lines\n" +
		"  behind any `[ref ...]`, and takes `-grep REGEX`, `-C N` and `-tail N`.\n"

	// wiredText is for an agent whose commands go through pith by themselves.
	wiredText = "## Test and build output\n\n" +
		"- Run tests and builds plainly, without `head`, `tail` or `grep`: pith shortens long output to a report.\n" +
		"- To see what a report leaves out, do not run the command again: `pith expand REF` prints the original lines\n" +
		"  behind any `[ref ...]`, and takes `-grep REGEX`, `-C N` and `-tail N`.\n" +
		"- `pith peek` shows what a running or killed command has printed.\n"
)

// instructions are the lines that tell an agent to use pith.
type instructions struct {
	// frontMatter starts a file that is created for them.
	frontMatter string
	isWired     bool
}

func (i instructions) text() string {
	if i.isWired {
		return wiredText
	}
	return instructionText
}

// cut returns the text around the block, and whether there is one.
func (instructions) cut(text string) (before, after string, found bool, err error) {
	if strings.ContainsRune(text, 0) {
		return "", "", false, errors.New("not UTF-8 text")
	}
	before, rest, found := cutAtLine(text, blockStart)
	inside, after, closed := cutAtLine(rest, blockEnd)
	if found != closed || hasLine(before, blockEnd) || hasLine(inside, blockStart) {
		return "", "", false, errors.New("its " + blockStart + " and " + blockEnd + " do not pair up")
	}
	return before, after, found, nil
}

// cutAtLine is strings.Cut for a marker that is a whole line, and not just mentioned.
func cutAtLine(text, marker string) (before, after string, found bool) {
	at := 0
	for line := range strings.Lines(text) {
		if strings.TrimSpace(strings.TrimPrefix(line, byteOrderMark)) == marker {
			at += strings.Index(line, marker)
			return text[:at], text[at+len(marker):], true
		}
		at += len(line)
	}
	return text, "", false
}

func hasLine(text, marker string) bool {
	_, _, found := cutAtLine(text, marker)
	return found
}

func (i instructions) add(text string) (string, error) {
	before, after, found, err := i.cut(text)
	block := blockStart + "\n" + i.text() + blockEnd
	switch {
	case err != nil:
		return "", err
	case found:
		return before + inLineEndsOf(text, block) + after, nil
	case text == "":
		text = i.frontMatter
	}
	return appendParagraph(text, block+"\n"), nil
}

func (i instructions) remove(text string) (string, error) {
	before, after, found, err := i.cut(text)
	if !found {
		return text, err
	}
	rest := joinAround(before, strings.TrimPrefix(after, inLineEndsOf(text, "\n")))
	if rest == inLineEndsOf(text, i.frontMatter) {
		return "", nil
	}
	return rest, nil
}

// inLineEndsOf writes lines with CRLF if text's first line ends so.
func inLineEndsOf(text, lines string) string {
	if first, _, ok := strings.Cut(text, "\n"); ok && strings.HasSuffix(first, "\r") {
		return strings.ReplaceAll(lines, "\n", "\r\n")
	}
	return lines
}

// appendParagraph adds lines after a blank one.
func appendParagraph(text, lines string) string {
	switch {
	case text == "":
	case strings.HasSuffix(text, "\n"):
		lines = "\n" + lines
	default:
		lines = "\n\n" + lines
	}
	return text + inLineEndsOf(text, lines)
}

// joinAround closes the gap of a paragraph that appendParagraph once added.
func joinAround(before, after string) string {
	newline := inLineEndsOf(before, "\n")
	if strings.HasSuffix(before, newline+newline) || before == newline {
		before = strings.TrimSuffix(before, newline)
	}
	return before + after
}
