package shell

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxNesting is how many times a script is looked for within a script.
const maxNesting = 4

// A Line is what a shell line says about its own output.
type Line struct {
	// HidesFailure says that a status of 0 may be that of a later command.
	HidesFailure bool
	// Echoes are patterns for what the line itself prints, such as "status=$?".
	Echoes []string

	// reads says that some of the output was picked on purpose.
	reads bool
	// builds says that it names tests, a build, a linter or an install, and showsLog that it names a log.
	builds, showsLog bool
	// runsOn says that it may not end by itself, and printsMore that it runs a program that is no build.
	runsOn, printsMore bool
}

// Read fails for a line whose output is to be left alone, whatever that turns out to be.
func Read(text string) (Line, error) {
	var line Line
	if err := line.addScript(text, 0); err != nil {
		return line, fmt.Errorf("the command line is not understood: %w", err)
	}
	if line.reads {
		return line, errors.New("the command reads something on purpose")
	}
	return line, nil
}

// ReadBuild is [Read] for a line that has yet to run. It also fails unless the
// line is sure to be worth holding its output back for.
func ReadBuild(text string) (Line, error) {
	line, err := Read(text)
	switch {
	case err != nil:
		return line, err
	case !line.builds:
		return line, errors.New("the command prints no tests, build, linter or install")
	case line.runsOn:
		return line, errors.New("the command may be a server or a watcher, or may ask a question")
	case line.printsMore || line.showsLog:
		return line, errors.New("the command also prints something else")
	}
	return line, nil
}

func (l *Line) addScript(text string, depth int) error {
	script, err := Parse(text)
	if err != nil {
		return err
	}
	l.HidesFailure = l.HidesFailure || len(script.Stmts) > 1
	l.walk(script, depth)
	return nil
}

// walk visits the commands whose output is the line's.
func (l *Line) walk(root syntax.Node, depth int) {
	syntax.Walk(root, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Stmt:
			l.HidesFailure = l.HidesFailure || node.Background || node.Negated || !passesStatusOn(node.Cmd)
			l.runsOn = l.runsOn || node.Background
			return !slices.ContainsFunc(node.Redirs, sendsOutputAway)
		case *syntax.BinaryCmd:
			isPipe := node.Op == syntax.Pipe || node.Op == syntax.PipeAll
			if call, ok := node.Y.Cmd.(*syntax.CallExpr); isPipe && (!ok || Program(Words(call)) != "tee") {
				l.walk(node.Y, depth)
				return false
			}
		case *syntax.CallExpr:
			words := Words(node)
			l.addCall(words, depth)
			l.addEcho(node)
			// Only these make what a substitution prints part of the output.
			return isIn(" echo printf ", Program(words))
		case *syntax.WhileClause:
			l.runsOn = true
		case *syntax.WordIter, *syntax.DeclClause, *syntax.TestClause:
			return false
		}
		return true
	})
}

func passesStatusOn(command syntax.Command) bool {
	switch command := command.(type) {
	case *syntax.CallExpr, *syntax.TimeClause, *syntax.DeclClause:
		return true
	case *syntax.BinaryCmd:
		return command.Op == syntax.AndStmt
	}
	return false
}

func sendsOutputAway(redirect *syntax.Redirect) bool {
	isStdout := redirect.N == nil || redirect.N.Value == "1"
	writes := slices.Contains([]syntax.RedirOperator{syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll}, redirect.Op)
	return isStdout && writes && !strings.HasPrefix(redirect.Word.Lit(), "/dev/std")
}

func (l *Line) addCall(words []string, depth int) {
	if len(words) == 0 {
		return // It only sets variables.
	}
	isKnown := l.addProgram(callOf(words))
	// Which argument starts a wrapper's command depends on its flags, so any may.
	for i := 1; i < len(words) && isIn(wrappers, Program(words)); i++ {
		if !strings.ContainsAny(words[i], " \n") {
			isKnown = l.addArgument(callOf(words[i:])) || isKnown
			continue
		}
		isKnown = true
		if depth == maxNesting || l.addScript(words[i], depth+1) != nil {
			l.reads = true
		}
	}
	l.printsMore = l.printsMore || !isKnown
}

// addArgument is addProgram for what may be just a word, such as the "." of "docker build .".
func (l *Line) addArgument(c call) (isKnown bool) {
	if strings.HasPrefix(c.program, "-") || c.isHelper() {
		return false
	}
	return l.addProgram(c)
}

// addProgram reports whether it knows what the call prints.
func (l *Line) addProgram(c call) (isKnown bool) {
	if c.program == "" {
		return false
	}
	if c.isHelper() && !c.reads() {
		return true
	}
	builds := c.builds()
	l.builds = l.builds || builds
	l.reads = l.reads || c.reads()
	l.showsLog = l.showsLog || c.showsLog()
	l.runsOn = l.runsOn || c.runsOn()
	l.printsMore = l.printsMore || c.isQuery()
	return builds
}
