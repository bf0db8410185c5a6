package selection

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/pith/pith/formats/scan"
)

// A matcher reports whether a filter's pattern is sure to let a test run.
type matcher func(pattern, test string) bool

// A runner lists the options of a test runner that bear on which tests run.
type runner struct {
	// programs are the words that its arguments follow, and variables hold more arguments.
	programs, variables []string
	// stops end the run at a failure, and builds decide which tests exist.
	stops, builds []string
	// styles decide how much of a failure's message and trace is printed.
	styles []string
	// filters choose tests by name. The opaque ones choose by something that the
	// output does not show, as do the switches, which take no value.
	filters          map[string]matcher
	opaque, switches []string
	// valued are other options that take a value, which is then no path.
	valued []string
	// hasPaths says that operands narrow the run, and that the output does not name its scopes.
	hasPaths bool
	// hasSubcommands says that "test" and "discover" are no paths.
	hasSubcommands bool
	// namesFollow are the subcommands whose operands are parts of test names, of
	// which one must match. With the switch exact, they are whole names.
	namesFollow []string
	exact       string
	// oneDash says that -name and --name are one option. Otherwise -xq is -x -q.
	oneDash bool
}

var list = strings.Fields

// runners are known by the names of their formats. Jest's --bail is missing
// because Jest finishes each file that it reports.
var runners = map[string]runner{
	"gotest": {
		programs: list("go gotestsum"), variables: list("GOFLAGS"), oneDash: true,
		stops: list("-failfast"), builds: list("-tags -race"), valued: list("-tags"),
		filters: map[string]matcher{"-run": matchesGoRun, "-skip": escapesGoSkip},
		opaque:  list("-list"), switches: list("-short"),
	},
	"pytest": {
		programs: list("pytest pytest-3"), variables: list("PYTEST_ADDOPTS"), hasPaths: true,
		stops:   list("-x --exitfirst --maxfail --sw --stepwise"),
		filters: map[string]matcher{"-k": matchesKeywords, "--deselect": isOutside, "--ignore": isOutside},
		opaque:  list("-m --ignore-glob"), switches: list("--lf --last-failed --co --collect-only --testmon"),
		valued: list("-n -p -c -o -r -W --tb --color --durations --rootdir --junitxml --cov --cov-report --timeout --verbosity --assert"),
		styles: list("-v --verbose -q --quiet --verbosity --tb --assert --full-trace"),
	},
	"unittest": {
		programs: list("unittest manage django-admin nose2"), hasPaths: true, hasSubcommands: true,
		stops: list("-f --failfast"), filters: map[string]matcher{"-k": isPartOfName},
		opaque: list("-p --pattern -s --start-directory --tag --exclude-tag"), valued: list("-t --settings --parallel"),
	},
	"jest": {
		programs: list("jest"), styles: list("-e --expand --noStackTrace"),
		filters: map[string]matcher{"-t": matchesTitle, "--testNamePattern": matchesTitle},
	},
	"vitest": {
		programs: list("vitest"), stops: list("--bail"),
		filters: map[string]matcher{"-t": matchesTitle, "--testNamePattern": matchesTitle},
	},
	"mocha": {
		programs: list("mocha"), variables: list("MOCHA_OPTIONS"), hasPaths: true, stops: list("-b --bail"),
		filters:  map[string]matcher{"-g": matchesTitle, "--grep": matchesTitle, "-f": isPartOfName, "--fgrep": isPartOfName},
		switches: list("-i --invert"), opaque: list("--ignore --exclude"), valued: list("-R --reporter -r --require -t --timeout"),
		styles: list("-R --reporter --inline-diffs --no-diff"),
	},
	"node-test": {
		programs: list("node"), variables: list("NODE_OPTIONS"), hasPaths: true,
		filters: map[string]matcher{"--test-name-pattern": matchesTitle},
		opaque:  list("--test-skip-pattern --test-shard"), switches: list("--test-only"), valued: list("--test-reporter --import"),
	},
	"cargo-test": {
		programs: list("cargo"), stops: list("--fail-fast --max-fail"), builds: list("--features --all-features --ignored --include-ignored"),
		opaque: list("--skip -E --filterset --partition"), namesFollow: []string{"test", "t", "nextest run", "nextest r"}, exact: "--exact",
		valued: list(`--features -F -p --package --exclude --test --bin --example --bench -j --jobs --profile -P --cargo-profile --target
			--target-dir --manifest-path --message-format --color --config -Z --test-threads --format --logfile --shuffle-seed --retries
			--run-ignored --status-level --final-status-level --failure-output --success-output --stress-count --stress-duration --config-file`),
	},
	"maven": {
		programs: list("mvn mvnw"), variables: list("MAVEN_ARGS"), oneDash: true,
		stops: list("-Dsurefire.skipAfterFailureCount"), filters: map[string]matcher{"-Dtest": isPartOfName},
		opaque: list("-Dgroups -DexcludedGroups"),
	},
	"gradle": {
		programs: list("gradle gradlew"), stops: list("--fail-fast"), styles: list("-i --info -d --debug -q --quiet"),
		filters: map[string]matcher{"--tests": isPartOfName},
	},
	"rspec": {
		programs: list("rspec"), variables: list("SPEC_OPTS"), hasPaths: true, stops: list("--fail-fast -n --next-failure"),
		filters: map[string]matcher{"-e": isPartOfName, "--example": isPartOfName},
		opaque:  list("-t --tag -P --pattern -E --example-matches"), switches: list("--only-failures"), valued: list("-f --format -r --require --seed"),
	},
	"phpunit": {
		programs: list("phpunit"), hasPaths: true, stops: list("--stop-on-failure --stop-on-error --stop-on-defect"),
		filters: map[string]matcher{"--filter": matchesTitle},
		opaque:  list("--group --exclude-group --testsuite"), valued: list("-c --configuration"),
	},
	"gtest": {stops: list("--gtest_fail_fast --gtest_break_on_failure"), filters: map[string]matcher{"--gtest_filter": matchesGlobs}},
}

func (r runner) spelling(flag string) string {
	if !r.oneDash {
		return flag
	}
	return "-" + strings.TrimPrefix(strings.TrimLeft(flag, "-"), "test.")
}

// takes reports whether next is the value of flag.
func (r runner) takes(flag, next string) bool {
	if slices.Contains(r.stops, flag) {
		return scan.All(next, scan.IsDigit)
	}
	isFilter := r.filters[flag] != nil || slices.Contains(r.opaque, flag)
	return isFilter || slices.Contains(r.valued, flag)
}

// splitShortFlags turns "-xq" into "-x -q" and "-kfoo" into "-k foo". It returns nil for any other word.
func (r runner) splitShortFlags(word string) []string {
	const short = len("-x")
	if r.oneDash || len(word) <= short || word[1] == '-' {
		return nil
	}
	flag, rest := word[:short], word[short:]
	if r.takes(flag, rest) {
		return []string{flag, strings.TrimPrefix(rest, "=")}
	}
	return []string{flag, "-" + rest}
}

func matchesNothing(_, _ string) bool { return false }

func isPartOfName(part, test string) bool { return strings.Contains(test, part) }

func matches(pattern, text string) bool {
	matched, err := regexp.MatchString(pattern, text)
	return err == nil && matched
}

func matchesTitle(pattern, test string) bool {
	return matches(pattern, strings.NewReplacer(" › ", " ", " > ", " ").Replace(test))
}

// matchesGoRun wants the whole test to run, so a pattern for some of its subtests is not enough.
func matchesGoRun(pattern, test string) bool {
	names := strings.Split(test, "/")
	return slices.ContainsFunc(splitGoPattern(pattern, '|'), func(alternative string) bool {
		levels := splitGoPattern(alternative, '/')
		return len(levels) <= len(names) && slices.EqualFunc(levels, names[:len(levels)], matches)
	})
}

func escapesGoSkip(pattern, test string) bool {
	top, _, _ := strings.Cut(test, "/")
	return !slices.ContainsFunc(splitGoPattern(pattern, '|'), func(alternative string) bool {
		return matches(splitGoPattern(alternative, '/')[0], top)
	})
}

// splitGoPattern splits outside brackets, as package testing does.
func splitGoPattern(pattern string, separator byte) (parts []string) {
	depth, start := 0, 0
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '\\':
			i++
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		case c == separator && depth == 0:
			parts = append(parts, pattern[start:i])
			start = i + 1
		}
	}
	return append(parts, pattern[start:])
}

// matchesKeywords reads "a and b or c". A "not" may hit a marker, which a test's name does not show.
func matchesKeywords(expression, test string) bool {
	name := strings.ToLower(test[strings.LastIndexByte(test, '/')+1:])
	isMissing := func(word string) bool { return !strings.Contains(name, strings.TrimSpace(word)) }
	if strings.Contains(expression, "(") {
		return false
	}
	return slices.ContainsFunc(strings.Split(strings.ToLower(expression), " or "), func(alternative string) bool {
		return !slices.ContainsFunc(strings.Split(alternative, " and "), isMissing)
	})
}

func matchesGlobs(globs, test string) bool {
	return !strings.Contains(globs, "-") && slices.ContainsFunc(strings.Split(globs, ":"), func(glob string) bool {
		matched, err := path.Match(glob, test)
		return err == nil && matched
	})
}

func isOutside(prefix, test string) bool { return !strings.Contains(test, path.Clean(prefix)) }

// isUnder reports whether a test's name starts with a path, a node ID or a dotted name.
func isUnder(test, prefix string) bool {
	prefix = path.Clean(prefix)
	if method, class, isUnittest := strings.Cut(test, " ("); isUnittest && !strings.Contains(method, "::") {
		class, _, _ = strings.Cut(class, ")")
		test = strings.TrimSuffix(class, "."+method) + "." + method
		prefix = strings.ReplaceAll(strings.TrimSuffix(prefix, ".py"), "/", ".")
	}
	rest, hasPrefix := strings.CutPrefix(test, prefix)
	endsPart := rest == "" || scan.HasPrefix(rest, "/", "::", "[", ".")
	return prefix == "." || hasPrefix && endsPart
}
