package agents

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"
)

const (
	// maxCommand also bounds how deep the parser recurses.
	maxCommand = 64 << 10
	// maxNesting is how many times a script is looked for within a script.
	maxNesting = 4
)

// The lists are words between spaces.
const (
	// readers print what they were asked for, and pith has shortened its own.
	readers = " pith cat tac nl head tail less more bat batcat sed awk gawk cut sort uniq tr column wc comm paste" +
		" grep egrep fgrep rg ag ack jq yq diff cmp strings xxd od hexdump base64 zcat zgrep bzcat xzcat zstdcat" +
		" ls find fd tree du man printenv" +
		" type findstr get-content gc select-string sls select-object select get-childitem dir "
	// wrappers run a command that stands somewhere among their arguments.
	wrappers = " sh bash zsh dash ksh pwsh powershell cmd eval exec command builtin env sudo doas time timeout nice nohup" +
		" stdbuf xargs watch busybox ssh docker podman kubectl uv uvx npx bunx poetry pipenv pdm bundle "
	// drivers take the name of what they are to build or run as an argument.
	drivers = " go cargo npm pnpm yarn bun deno npx node dotnet swift mix sbt lein rake just task tox nox uv poetry pip pip3 hatch pdm composer bundle" +
		" python python3 zig dart flutter stack cabal dune meson docker podman kubectl gh nx turbo mise sh bash apt apt-get brew "
	buildWords = " test tests spec build rebuild compile install ci lint check verify vet clippy typecheck" +
		" make gmake ninja cmake mvn mvnw gradle gradlew bazel msbuild xcodebuild logs journalctl "
)

// readingWords returns the arguments that make a reader of a program.
func readingWords(program string) string {
	switch program {
	case "git", "hg", "svn", "jj":
		return " diff show log blame annotate grep status reflog shortlog cat cat-file ls-files ls-tree range-diff format-patch list "
	case "gh", "glab":
		return " api pr mr issue repo release gist search "
	case "go", "npm", "pnpm", "yarn", "cargo", "pip", "pip3", "docker", "kubectl":
		return " doc list ls tree view info show why inspect describe get env "
	}
	return ""
}

func isIn(list, word string) bool {
	return word != "" && !strings.Contains(word, " ") && strings.Contains(list, " "+word+" ")
}

// A commandLine is what a shell line says about its own output.
type commandLine struct {
	// reads says that some of the output was picked on purpose.
	reads bool
	// builds says that it names a build, tests or logs.
	builds bool
	// hidesFailure says that a status of 0 may be that of a later command.
	hidesFailure bool
}

// readCommandLine fails for a line whose output is to be left alone.
func readCommandLine(text string) (commandLine, error) {
	var line commandLine
	if err := line.addScript(text, 0); err != nil {
		return line, fmt.Errorf("the command line is not understood: %w", err)
	}
	if line.reads {
		return line, errors.New("the command reads something on purpose")
	}
	return line, nil
}

func parseScript(text string) (*syntax.File, error) {
	if len(text) > maxCommand || strings.TrimSpace(text) == "" {
		return nil, errors.New("it is empty or too long")
	}
	return syntax.NewParser().Parse(strings.NewReader(text), "")
}

func (l *commandLine) addScript(text string, depth int) error {
	script, err := parseScript(text)
	if err != nil {
		return err
	}
	l.hidesFailure = l.hidesFailure || len(script.Stmts) > 1
	l.walk(script, depth)
	return nil
}

// walk visits the commands whose output is the line's.
func (l *commandLine) walk(root syntax.Node, depth int) {
	syntax.Walk(root, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Stmt:
			l.hidesFailure = l.hidesFailure || node.Background || node.Negated || !passesStatusOn(node.Cmd)
			return !slices.ContainsFunc(node.Redirs, sendsOutputAway)
		case *syntax.BinaryCmd:
			isPipe := node.Op == syntax.Pipe || node.Op == syntax.PipeAll
			if call, ok := node.Y.Cmd.(*syntax.CallExpr); isPipe && (!ok || programOf(wordsOf(call)) != "tee") {
				l.walk(node.Y, depth)
				return false
			}
		case *syntax.CallExpr:
			words := wordsOf(node)
			l.addCall(words, depth)
			// Only these make what a substitution prints part of the output.
			return isIn(" echo printf ", programOf(words))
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
	writes := slices.Contains([]syntax.RedirOperator{syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.AppAll}, redirect.Op)
	return isStdout && writes && !strings.HasPrefix(redirect.Word.Lit(), "/dev/std")
}

func (l *commandLine) addCall(words []string, depth int) {
	l.addProgram(words)
	if !isIn(wrappers, programOf(words)) {
		return
	}
	// Which argument starts the command depends on each wrapper's flags, so any may.
	for i := 1; i < len(words); i++ {
		if !strings.ContainsAny(words[i], " \n") {
			l.addProgram(words[i:])
		} else if depth == maxNesting || l.addScript(words[i], depth+1) != nil {
			l.reads = true
		}
	}
}

func (l *commandLine) addProgram(words []string) {
	// A subcommand stands among a program's first few arguments.
	const reach = 6
	program := programOf(words)
	if program == "" || isIn(" cd pushd echo printf tee mkdir rm cp mv test [ ", program) {
		return // Their arguments say nothing about the output.
	}
	arguments := words[1:min(len(words), 1+reach)]
	isReader := isIn(readers, program) || isIn(readingWords(program), subcommand(arguments))
	if isReader || asksForHelpOrList(arguments) {
		l.reads = true
	}
	drivesBuild := isIn(drivers, program) && slices.ContainsFunc(arguments, isBuildTarget)
	if drivesBuild || namesBuild(program) {
		l.builds = true
	}
}

func asksForHelpOrList(arguments []string) bool {
	if subcommand(arguments) == "help" || slices.Equal(arguments, []string{"-h"}) {
		return true
	}
	return slices.ContainsFunc(arguments, func(word string) bool { return isIn(" --help -list --list --collect-only ", word) })
}

func isBuildTarget(word string) bool {
	return !strings.HasPrefix(word, "-") && !strings.ContainsAny(word, `/\. `) && namesBuild(word)
}

// subcommand returns the first argument that is neither a flag nor the value of
// one of the few that usually stand before it.
func subcommand(arguments []string) string {
	for i, word := range arguments {
		if !strings.HasPrefix(word, "-") && (i == 0 || !isIn(" -C -c -R -n --namespace --context --prefix ", arguments[i-1])) {
			return word
		}
	}
	return ""
}

func namesBuild(word string) bool {
	parts := strings.FieldsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(parts, func(part string) bool { return isIn(buildWords, part) })
}

// programOf returns a call's program, without its folder and .exe.
func programOf(words []string) string {
	if len(words) == 0 || words[0] == "" {
		return ""
	}
	return strings.TrimSuffix(strings.ToLower(path.Base(strings.ReplaceAll(words[0], `\`, "/"))), ".exe")
}

// wordsOf returns a call's words without their quotes, and without the parts
// that only a shell can know.
func wordsOf(call *syntax.CallExpr) []string {
	words := make([]string, len(call.Args))
	for i, word := range call.Args {
		words[i] = literal(word.Parts)
	}
	return words
}

func literal(parts []syntax.WordPart) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(part.Value)
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(literal(part.Parts))
		}
	}
	return text.String()
}
