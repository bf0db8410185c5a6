package diagnostics

import (
	"strings"

	"github.com/pith/pith/formats/scan"
)

// isGoFinding knows the messages of Go's tools by their words. Without a column,
// nothing else tells them from what package log prints behind a file and line.
func isGoFinding(message string) bool {
	isLinters := scan.HasSuffix(message, " (lll)", " (dupl)", " (gci)", " (gofmt)", " (gofumpt)", " (goimports)", " (godox)", " (typecheck)", " (govet)")
	isCompilers := scan.HasPrefix(message, "undefined: ", "imported and not used: ", "declared and not used: ", "syntax error: unexpected ", "missing return")
	return isLinters || isCompilers || isVetFinding(message)
}

func isVetFinding(message string) bool {
	return scan.HasPrefix(message, "self-assignment of ", "unreachable code", "struct field ", "redundant or: ", "redundant and: ",
		"suspect or: ", "suspect and: ", "possible misuse of ", "direct assignment to atomic value", "comparison of function ",
		"the cancel function ", "this return statement may be reached ", "impossible type assertion", "possible formatting directive in ",
		"no formatting directive in ", "missing argument for ", "wrong number of args for format ", "non-constant format string in ",
		"misplaced //go:build ", "second argument to errors.As ") ||
		scan.HasSuffix(message, " call not used", " captured by func literal", " uses unkeyed fields", " ends with redundant newline",
			" before checking for errors", " from a non-test goroutine", " passes non-pointer", " passes non-pointer as second argument") ||
		scan.Contains(message, "+build comment", " passes lock by value: ", " copies lock", " of wrong type", " formatting directive %", " reads arg #",
			" has unknown verb ", " call needs ", " call has arguments but no ", " should have signature ", " too small for shift of ",
			" shadows declaration at ", " refers to unknown ", " has malformed name: ", " yields a string of one rune")
}

// lacksColumn reports whether text starts like "a.go:3: ". Under a package's
// heading, such a line is a finding whatever it says.
func lacksColumn(text string) bool {
	place, how, rest := cutPlace(text)
	isGoPlace := how == withLine && scan.IsFile(place.File) && styleOf(place.File) == goTool
	return isGoPlace && scan.Indent(text) == 0 && strings.HasPrefix(rest, ": ") && !isOptimizerRemark(rest[len(": "):])
}
