package sinks

import (
	"iter"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/pith/pith/pipeline"
)

// progressShapes are how build tools and package managers say what they are working on.
var progressShapes = []string{
	`\[ *\d+(%|/\d+)\] `,
	`(Compiling|Checking|Downloading|Downloaded|Fresh|Documenting) \S+ v\d`,
	`(Updating|Locking|Blocking|Downloading) .*(index|packages?|lock|crates)`,
	`(CC|CXX|CCLD|CXXLD|LD|AR|AS|GEN|HOSTCC|RANLIB)( \[M\])? +\S+$`,
	`(\S*[/-])?(cc|gcc|g\+\+|c\+\+|clang|clang\+\+|ar|ranlib|libtool:)(-\d+)? .*\.(c|cc|cpp|cxx|o|a)\b`,
	`g?make(\[\d+\])?: (Entering|Leaving) directory`,
	`> Task :\S+( [A-Z-]+)?$`,
	`\[INFO\]($| -{3}| (Scanning|Building|Compiling|Copying|Changes detected|Nothing to|No sources|skip non|Using|Download|Total time|Finished at))`,
	`go: downloading `,
	`-- (Detecting|Check for|Looking for|Performing Test|The \w+ compiler identification)`,
	`Progress: resolved `,
	`transforming\b|rendering chunks|computing gzip size`,
}

// runnerShapes are a test runner's banner, its passing tests, and its own counts.
var runnerShapes = []string{
	// Go
	`=== (RUN|PAUSE|CONT|NAME) |--- (PASS|SKIP): |(PASS|FAIL|OK)$|(ok|FAIL|\?) *\t|(goos|goarch|pkg): |exit status \d+$|coverage: `,
	`\{.*"Action":"(start|run|pause|cont|pass|fail|skip)"|\{.*"Output":" *(=== |--- |PASS|FAIL|ok  |\?  )`,
	// Rust
	`running \d+ tests?$|test .* \.\.\. (ok|FAILED|ignored.*)$|test result: |(Running|Doc-tests) \S+( \S+)?( \(.*\))?$|failures:$`,
	`Finished .*target\(s\) in |(Starting|Summary) .*\d+ tests? |Benchmarking \S.*|Found \d+ outliers|\d+ \([\d.]+%\) (low|high) `,
	`Nextest run ID|PASS \[ *[\d.]+s\] |[.iF]+ \d+/\d+$|warning: .* generated \d+ warnings?|note: run with .RUST_BACKTRACE`,
	`\{ "type": "(suite|test)", ("name": "[^"]*", )?"event": "(started|ok|failed|ignored)"`,
	// Python
	`=+ .* =+$|\[ *\d+%\]$|\S+\.py::\S+$|_{3,} coverage: |platform \S+ -- Python|(cachedir|rootdir|configfile|plugins|testpaths): |collect(ing|ed) .*items?`,
	`(\S+\.py )?[.suxXFE*]+ *(\[ *\d+%\])?$|\S+::.* (PASSED|FAILED|SKIPPED|XFAIL)\b.*%\]$|-- Docs: |\w+ \(\S+\) \.\.\. (ok|FAIL|ERROR)$`,
	`Ran \d+ tests? in |(OK|FAILED) \(.*\d.*\)$`,
	`Found \d+ test\(s\)|(Creating|Destroying) test database|System check identified no issues`,
	// JavaScript
	`[✓✔√▶○↓] |(PASS|FAIL) +\S+( \(.*\))?$|(Test Suites|Tests|Snapshots|Time): +\d|Ran all test suites|RUN +v\d|(Test Files|Tests|Start at|Duration) +\d`,
	`[#ℹ] (tests|suites|pass|fail|cancelled|skip|skipped|todo|duration_ms) +\d|ok \d+ |# ok$|# Subtest: |TAP version|1\.\.\d+$|duration_ms: |> \S+@\S+ \S+$`,
	`⎯{3}|❯ \S+ \(\d+ tests?|→ |✖ \d+ problems?|\d+ \|( |$)|at .*(node_modules/|node:)`,
	// The JVM, C++, Ruby and PHP
	`\[INFO\] +(T E S T S|Running |Results:|Tests run: )|\S+ > .* PASSED$|\d+ actionable tasks?: `,
	`\[ *(RUN|OK|PASSED|=+|-+) *\] |Start +\d+: |\d+/\d+ Test +#\d+: .* Passed |Test project |Total Test time|\d+% tests passed`,
	`FAILURE: Build |\* (What went wrong|Try):|> (Run with --|Get more help)|BUILD FAILED|\d+: Task failed|\d+ tests completed|Starting a Gradle Daemon`,
	`\[(INFO|ERROR|WARNING)\]($| (BUILD FAILURE|COMPILATION |\d+ (warning|error)|Re-run Maven|For more information|\[Help \d))`,
	`\[ *(SKIPPED|FAILED|DISABLED) *\] |\d+ FAILED TEST|YOU HAVE \d+ DISABLED|Errors while running CTest|Internal ctest changing`,
	`Failures:$|Failed examples:$|There (was|were) \d+ [a-z ]+:$|(ERRORS|FAILURES)!$`,
	`Finished in \d|Randomized with seed|PHPUnit \d|(Runtime|Configuration): |[.SFEIRW]+ +\d+ / \d+ `,
	`\d+ (passed|failed|passing|failing|pending|skipped|examples?)\b`,
}

func anyAtStart(shapes ...string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*(?:` + strings.Join(shapes, "|") + `)`) })
}

var (
	progressLine = anyAtStart(progressShapes...)
	// noiseHeading stands above an indented list of what was skipped, or has been told before.
	noiseHeading = anyAtStart(`Pending: \(Failures listed`, `The following tests (did not run|FAILED):`, `error: \d+ targets? failed:`)
	runnerLine   = anyAtStart(runnerShapes...)
)

// withoutNoise returns the lines that are not a tool's own routine.
func withoutNoise(lines iter.Seq[pipeline.Quote]) iter.Seq[pipeline.Quote] {
	return func(yield func(pipeline.Quote) bool) {
		isUnderHeading := false
		for line := range lines {
			if line.Text != "" && !unicode.IsSpace(rune(line.Text[0])) {
				isUnderHeading = noiseHeading().MatchString(line.Text)
			}
			if isUnderHeading || isNoise(line.Text) {
				continue
			}
			if !yield(line) {
				return
			}
		}
	}
}

// scriptBanner is the line in which npm and pnpm name a script. Its command follows.
var scriptBanner = anyAtStart(`> \S+@\S+ \S+( \S+)?$`, `> [\w:-]+$`)

// scriptEchoes returns the numbers of the lines in which a package manager repeats what it is about to run.
func scriptEchoes(lines []pipeline.Quote) map[int]bool {
	echoes := map[int]bool{}
	for i := 1; i < len(lines); i++ {
		banner, command := lines[i-1], lines[i]
		isPair := command.Line == banner.Line+1 && strings.HasPrefix(command.Text, "> ")
		if isPair && scriptBanner().MatchString(banner.Text) {
			echoes[banner.Line] = true
			echoes[command.Line] = true
		}
	}
	return echoes
}

// isNoise reports whether a line is a tool's own routine. A line of unknown
// shape is not, since a test may have printed it.
func isNoise(text string) bool {
	hasContent := strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	return !hasContent || progressLine().MatchString(text) || runnerLine().MatchString(text)
}
