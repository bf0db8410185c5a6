package agents

import (
	_ "embed"
	"errors"
	"strings"
)

// ownMark is in the first lines of each file that is pith's alone.
const ownMark = "Written by `pith init`"

//go:embed startup.sh
var startupText string

// startupFile returns the file for an agent's BASH_ENV, which zsh can source
// too. It sources $PITH_BASH_ENV first, which can name the user's own.
func startupFile(agent string) ownFile {
	return ownFile{strings.ReplaceAll(startupText, "AGENT", agent)}
}

// handOver returns just the code of that file that hands a line to pith, to go before each command.
func handOver(agent string) string {
	const start = `if [ -z "${PITH_IN_SHELL`
	_, rest, _ := strings.Cut(startupFile(agent).text, start)
	var code strings.Builder
	for line := range strings.Lines(start + rest) {
		line = strings.TrimLeft(line, "\t")
		if !strings.HasPrefix(line, "#") {
			code.WriteString(line)
		}
	}
	return code.String()
}

// An ownFile is a whole file of pith's. Its text has the ownMark.
type ownFile struct{ text string }

func (f ownFile) add(text string) (string, error) {
	if text != "" && !strings.Contains(text, ownMark) {
		return "", errors.New("it is there already, and pith did not write it")
	}
	return f.text, nil
}

func (ownFile) remove(text string) (string, error) {
	if strings.Contains(text, ownMark) {
		return "", nil
	}
	return text, nil
}

// A paragraph is some lines of pith's at the end of a file of the user's.
type paragraph string

func (p paragraph) add(text string) (string, error) {
	if strings.Contains(text, inLineEndsOf(text, string(p))) {
		return text, nil
	}
	return appendParagraph(text, string(p)), nil
}

func (p paragraph) remove(text string) (string, error) {
	before, after, found := strings.Cut(text, inLineEndsOf(text, string(p)))
	if !found {
		return text, nil
	}
	return joinAround(before, after), nil
}
