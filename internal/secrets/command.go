package secrets

import (
	"strings"
	"unicode"
)

// A Command is a line that GitHub's runner would take for a workflow command, if it knows the name.
type Command struct {
	// Name is in lower case.
	Name string
	// Head is the line up to the value, and Value the rest without its escapes.
	Head, Value string
}

// IsMask reports whether the command calls its value secret.
func (c Command) IsMask() bool { return c.Name == "add-mask" }

// FindCommand reads "::name::value" after a line's indentation, or the older "##[name]value" anywhere in it.
func FindCommand(line string) (command Command, ok bool) {
	if rest, isCurrent := strings.CutPrefix(strings.TrimLeftFunc(line, unicode.IsSpace), "::"); isCurrent {
		command, ok = readCommand(line, rest, "::", "%0D", "\r", "%0A", "\n", "%25", "%")
	}
	if command.IsMask() {
		return command, true
	}
	_, rest, isOlder := strings.Cut(line, "##[")
	if !isOlder {
		return command, ok
	}
	older, isWhole := readCommand(line, rest, "]", "%3B", ";", "%0D", "\r", "%0A", "\n", "%5D", "]", "%25", "%")
	if ok && !older.IsMask() {
		return command, true
	}
	return older, isWhole
}

// readCommand reads the end of a line, from the command's name on.
func readCommand(line, rest, closer string, escapes ...string) (Command, bool) {
	nameAndProperties, value, ok := strings.Cut(rest, closer)
	if !ok {
		return Command{}, false
	}
	name, _, _ := strings.Cut(nameAndProperties, " ")
	command := Command{Name: strings.ToLower(name), Head: line[:len(line)-len(value)], Value: value}
	for i := 0; i < len(escapes); i += 2 {
		command.Value = strings.ReplaceAll(command.Value, escapes[i], escapes[i+1])
	}
	return command, true
}
