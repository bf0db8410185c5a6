package process

import (
	"strconv"
	"strings"
)

// Line returns a command's script, or else its arguments on one line, written so that different lists differ.
func Line(command Command) string {
	if command.Script != "" {
		return command.Script
	}
	words := make([]string, len(command.Args))
	for i, arg := range command.Args {
		words[i] = arg
		if arg == "" || strings.ContainsFunc(arg, func(r rune) bool { return r <= ' ' || r == '"' }) {
			words[i] = strconv.Quote(arg)
		}
	}
	return strings.Join(words, " ")
}
