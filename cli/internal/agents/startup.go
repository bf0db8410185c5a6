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

// handOverStart is where the code of that file that hands a line to pith begins.
const handOverStart = `if [ -z "${PITH_IN_SHELL`

// sharedStartupFile is a startupFile that all of a user's projects read.
// The guard is code that returns in those that are not set up.
func sharedStartupFile(agent, guard string) ownFile {
	return ownFile{strings.Replace(startupFile(agent).text, handOverStart, guard+handOverStart, 1)}
}

// handOver returns just the code that hands a line to pith, to go before each command.
func handOver(agent string) string {
	_, rest, _ := strings.Cut(startupFile(agent).text, handOverStart)
	var code strings.Builder
	for line := range strings.Lines(handOverStart + rest) {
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
