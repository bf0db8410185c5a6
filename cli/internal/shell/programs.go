package shell

import (
	"slices"
	"strings"
	"unicode"
)

// The lists are words between spaces.
const (
	// readers print what they were asked for, and pith has shortened its own.
	readers = " pith cat tac nl head tail less more bat batcat sed awk gawk cut sort uniq tr column wc comm paste" +
		" grep egrep fgrep rg ag ack jq yq diff cmp strings xxd od hexdump base64 zcat zgrep bzcat xzcat zstdcat" +
		" ls find fd tree du man printenv" +
		" type findstr get-content gc select-string sls select-object select get-childitem dir "
	// helpers prepare or follow a command, and print little or nothing.
	helpers = " cd pushd popd echo printf tee mkdir rm cp mv ln touch chmod test [ true false : exit sleep wait" +
		" source . set unset shopt setopt unsetopt trap ulimit umask nvm conda "
	// wrappers run a command that stands somewhere among their arguments.
	wrappers = " sh bash zsh dash ksh pwsh powershell cmd eval exec command builtin env sudo doas time timeout nice nohup" +
		" stdbuf xargs watch busybox ssh docker podman kubectl uv uvx npx pnpx bunx poetry pipenv pdm bundle xvfb-run cross-env "
	// drivers take the name of what they are to build or run as an argument.
	drivers = " go cargo npm pnpm yarn bun deno npx node dotnet swift mix sbt lein rake just task tox nox uv poetry pip pip3 hatch pdm composer bundle" +
		" python python3 zig dart flutter stack cabal dune meson docker podman kubectl gh nx turbo mise sh bash apt apt-get brew" +
		" playwright cypress rails php ng next vite buf terraform tofu gem pipenv "
	// makers build by default, and any other target of theirs is the project's own.
	makers     = " make gmake ninja cmake mvn mvnw gradle gradlew bazel msbuild xcodebuild "
	buildWords = " test tests spec build rebuild compile install ci lint check verify vet clippy typecheck" + makers
	// tools test, build or lint whatever their arguments.
	tools = " pytest py.test unittest tox nox jest vitest mocha ava rspec phpunit pest ctest gotestsum ginkgo prove nextest" +
		" tsc vue-tsc webpack esbuild rollup gcc g++ cc c++ clang clang++ rustc javac kotlinc" +
		" eslint stylelint oxlint biome standard ruff flake8 pylint mypy pyright rubocop phpstan psalm staticcheck shellcheck" +
		" actionlint hadolint clang-tidy pre-commit "
	logWords = " logs journalctl "

	// endlessWords name a target that runs until it is stopped, or talks to its user.
	endlessWords = " run bootrun serve server runserver start dev up preview watch ui open shell console repl menuconfig "
	// endlessFlags make a tool do so.
	endlessFlags = " --watch --watchAll --watch-all --watch-path --looponfail --continuous --ui --debug --pdb --trace --inspect-brk --interactive" +
		" -it -ti --serve --follow --lsp --stdio "
	// queryFlags make a tool print information in place of its usual work.
	queryFlags = " --version -version -E -dM -MM --dry-run --showConfig --print-config --listTests --fixtures --markers --co --diff "
)

func isIn(list, word string) bool {
	return word != "" && !strings.Contains(word, " ") && strings.Contains(list, " "+word+" ")
}

func hasAny(list string, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return isIn(list, word) })
}

// A call is a program with its arguments.
type call struct {
	program   string
	arguments []string
}

// callOf takes "python -m pytest" for a call of pytest.
func callOf(words []string) call {
	c := call{program: Program(words)}
	if len(words) > 1 {
		c.arguments = words[1:]
	}
	if !strings.HasPrefix(c.program, "python") {
		return c
	}
	if at := slices.Index(c.leading(), "-m"); at >= 0 {
		return callOf(c.arguments[at+1:])
	}
	return call{"python", c.arguments}
}

// leading returns the first few arguments, among which a subcommand stands.
func (c call) leading() []string {
	const reach = 6
	return c.arguments[:min(len(c.arguments), reach)]
}

// operands returns the arguments that are neither flags nor the values of the
// few flags that usually stand before a subcommand.
func (c call) operands() (operands []string) {
	for i, word := range c.arguments {
		isValue := i > 0 && isIn(" -C -c -R -n -pl --namespace --context --prefix ", c.arguments[i-1])
		if !strings.HasPrefix(word, "-") && !isValue {
			operands = append(operands, word)
		}
	}
	return operands
}

func (c call) subcommand() string {
	operands := call{arguments: c.leading()}.operands()
	if len(operands) == 0 {
		return ""
	}
	return operands[0]
}

// isHelper says that the arguments say nothing about the output.
func (c call) isHelper() bool {
	if c.program == "git" {
		return isIn(" stash checkout switch restore add apply ", c.subcommand()) && !hasAny(" list show ", c.arguments)
	}
	return isIn(helpers, c.program)
}

func (c call) reads() bool {
	asksForHelp := c.subcommand() == "help" || slices.Equal(c.arguments, []string{"-h"})
	asksForList := hasAny(" --help -list --list --collect-only ", c.leading())
	return asksForHelp || asksForList || isIn(readers, c.program) || isIn(readingWords(c.program), c.subcommand())
}

// readingWords returns the arguments that make a reader of a program.
func readingWords(program string) string {
	switch program {
	case "git", "hg", "svn", "jj":
		return " diff show log blame annotate grep status reflog shortlog cat cat-file ls-files ls-tree range-diff format-patch list "
	case "gh", "glab":
		return " api pr mr issue repo release gist search "
	case "go", "npm", "pnpm", "yarn", "cargo", "pip", "pip3", "docker", "kubectl":
		return " doc list ls tree view info show why inspect describe get env "
	case "mvn", "mvnw", "gradle", "gradlew", "bazel":
		return " dependency:tree dependency:list help:effective-pom dependencies tasks projects properties query cquery info "
	}
	return ""
}

func (c call) builds() bool {
	return namesBuild(c.program) || isIn(drivers, c.program) && (c.buildTarget() >= 0 || c.installs() || c.runsBuildScript())
}

// buildTarget returns which argument of a driver names what to build, or -1.
func (c call) buildTarget() int {
	return slices.IndexFunc(c.leading(), func(word string) bool {
		return word == "--test" || !strings.HasPrefix(word, "-") && !strings.ContainsAny(word, `/\. `) && namesBuild(word)
	})
}

func (c call) installs() bool {
	isManager := isIn(" npm pnpm yarn bun uv poetry composer dotnet ", c.program)
	return isManager && isIn(" i add sync restore require ", c.subcommand())
}

func (c call) runsBuildScript() bool {
	return isIn(" sh bash ", c.program) && namesBuild(Program([]string{c.subcommand()}))
}

func (c call) showsLog() bool {
	return isIn(logWords, c.program) || isIn(drivers, c.program) && hasAny(logWords, c.leading())
}

func namesBuild(word string) bool { return isIn(tools, word) || hasAny(buildWords, partsOf(word)) }

func partsOf(word string) []string {
	return strings.FieldsFunc(strings.ToLower(word), func(r rune) bool { return !unicode.IsLetter(r) })
}

// isQuery says that a tool is asked for information, which its caller wants whole.
func (c call) isQuery() bool {
	isDryMake := isIn(" make gmake ninja ", c.program) && hasAny(" -n -p -t ", c.arguments)
	return isDryMake || c.subcommand() == "version" || hasAny(queryFlags, c.arguments)
}

// runsOn says that a call may be a server or a watcher, or may wait for an answer.
func (c call) runsOn() bool {
	isEndless := func(word string) bool { return isIn(endlessFlags, strings.TrimSuffix(word, "=true")) }
	watches := isIn(" tsc vue-tsc webpack rollup vitest mocha ava ", c.program) && slices.Contains(c.arguments, "-w") ||
		isIn(" gradle gradlew ", c.program) && slices.Contains(c.arguments, "-t")
	asks := isIn(" apt apt-get ", c.program) && !slices.ContainsFunc(c.arguments, saysYes)
	return watches || asks || slices.ContainsFunc(c.arguments, isEndless) || c.hasEndlessTarget()
}

func saysYes(flag string) bool {
	return isIn(" --yes --assume-yes -qq ", flag) || strings.HasPrefix(flag, "-") && !strings.HasPrefix(flag, "--") && strings.Contains(flag, "y")
}

func (c call) hasEndlessTarget() bool {
	switch {
	case hasAny(" watch server serve ", partsOf(c.program)):
		return true
	case isIn(makers, c.program):
		return slices.ContainsFunc(c.operands(), isEndlessTarget)
	case isIn(" go cargo dotnet swift zig deno dart flutter ", c.program) && c.subcommand() == "run":
		return true
	case isIn(drivers, c.program):
		// What follows the target, such as the name of a test, is the tool's business.
		return slices.ContainsFunc(c.arguments[:c.buildTarget()+1], func(word string) bool {
			return word == "up" || strings.HasPrefix(word, "~") || hasAny(" watch serve ui debug ", partsOf(word))
		})
	}
	return isIn(" watch serve server dev lsp lsp-proxy ", c.subcommand()) && isIn(" vitest webpack ginkgo ruff biome ", c.program)
}

func isEndlessTarget(word string) bool {
	return !strings.ContainsAny(word, "=/") && hasAny(endlessWords, partsOf(word))
}
