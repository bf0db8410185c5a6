package selection

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// maxNesting bounds shell lines within shell lines.
const maxNesting = 3

// A Command is the programs that a command line calls, with their variables.
type Command struct {
	calls [][]string
	// variables are NAME=value, and a later one wins.
	variables []string
}

// Read takes a shell line, or else a program with its arguments.
func Read(args []string, script string, environment []string) Command {
	c := Command{variables: slices.Clone(environment)}
	if script == "" {
		c.addCall(args, 0)
	} else {
		c.addScript(script, 0)
	}
	return c
}

func (c *Command) addCall(words []string, depth int) {
	var call []string
	for i, word := range words {
		name, _, hasValue := strings.Cut(word, "=")
		switch {
		case depth < maxNesting && isScript(words[:i]):
			c.addScript(word, depth+1)
		case hasValue && syntax.ValidName(name) && name == strings.ToUpper(name):
			c.variables = append(c.variables, word) // For env or make.
		default:
			call = append(call, word)
		}
	}
	c.calls = append(c.calls, call)
}

// isScript reports whether the word after these is a shell line, as after "sh -c".
func isScript(before []string) bool {
	if len(before) == 0 {
		return false
	}
	flag := before[len(before)-1]
	isShell := func(word string) bool { return slices.Contains([]string{"sh", "bash", "dash", "zsh"}, program(word)) }
	return strings.HasPrefix(flag, "-") && strings.HasSuffix(flag, "c") && slices.ContainsFunc(before, isShell)
}

func (c *Command) addScript(script string, depth int) {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil { // It may be for the shell of Windows.
		c.addCall(strings.Fields(script), maxNesting)
		return
	}
	for node := range syntax.Preorder(file) {
		switch node := node.(type) {
		case *syntax.Assign:
			if node.Name != nil && node.Value != nil {
				c.variables = append(c.variables, node.Name.Value+"="+strings.Join(c.fields(node.Value), " "))
			}
		case *syntax.CallExpr:
			c.addCall(c.fields(node.Args...), depth)
		}
	}
}

// fields expands words without running a command or reading a directory.
func (c *Command) fields(words ...*syntax.Word) (fields []string) {
	const unknown = "\x00" // No test's name matches it.
	config := &expand.Config{
		Env:       expand.ListEnviron(c.variables...),
		ProcSubst: func(*syntax.ProcSubst) (string, error) { return unknown, nil },
	}
	for _, word := range words {
		expanded, err := expand.Fields(config, word)
		if err != nil {
			expanded = []string{unknown}
		}
		fields = append(fields, expanded...)
	}
	return fields
}

// variable returns the options that a variable holds.
func (c Command) variable(name string) []string {
	options := Command{}
	options.addScript(": "+expand.ListEnviron(c.variables...).Get(name).String(), maxNesting)
	if len(options.calls) == 0 || len(options.calls[0]) == 0 {
		return nil
	}
	return options.calls[0][1:]
}

// argumentsOf returns the words that follow the runner's name in each call. If
// no call names it, a script stands between, and may pass on its long options.
func (c Command) argumentsOf(r runner) (arguments [][]string) {
	for _, call := range c.calls {
		at := slices.IndexFunc(call, func(word string) bool { return slices.Contains(r.programs, program(word)) })
		if at >= 0 {
			arguments = append(arguments, call[at+1:])
		}
	}
	if len(arguments) > 0 {
		return arguments
	}
	for _, call := range c.calls {
		if at := slices.IndexFunc(call, startsPassedOptions); at >= 0 {
			arguments = append(arguments, call[at:])
		}
	}
	return arguments
}

// Calls reports whether the command itself starts a format's runner, so that no script hides its options.
func (c Command) Calls(format string) bool {
	programs := runners[strings.TrimSuffix(format, "-json")].programs
	isRunner := func(word string) bool { return slices.Contains(programs, program(word)) }
	return slices.ContainsFunc(c.calls, func(call []string) bool { return slices.ContainsFunc(call, isRunner) })
}

func startsPassedOptions(word string) bool {
	return strings.HasPrefix(word, "-") && len(word) > len("-x") || word == "--"
}

func program(word string) string {
	name := path.Base(strings.ReplaceAll(word, `\`, "/"))
	return strings.TrimSuffix(name, path.Ext(name))
}
