package history

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/internal/lazy"
	"github.com/pith/pith/pipeline"
)

// A reach is how far the compilers of a failed run are known to have come.
type reach struct {
	// someUnprinted says that a tool counted errors that it did not print. Any may be among them.
	someUnprinted bool
	// errors counts this run's errors in each unit, and lastError holds the line of the last in each file.
	errors    map[unit]int
	lastError map[string]int
	// unparsed marks the units with a new error that comes before type checking.
	unparsed map[unit]bool
	// untyped marks the Go packages with a new type error, for which vet and the linters do not run.
	untyped map[unit]bool
	// obstacles are the new failures that may have ended the run earlier than the last.
	obstacles []*occurrence
	// built holds the last path element of each Go package that go test has named.
	// It is false if such a package did not build.
	built       map[string]bool
	someUnbuilt bool
	// tested holds the scopes in which tests have run.
	tested map[string]bool
	// gaveUp says that a compiler has spoken of its limit of errors.
	gaveUp bool
}

// A unit is the files that one checker reads together.
type unit struct{ checker, files string }

// goErrorLimit is how many errors of a package the Go compiler prints.
const goErrorLimit = 10

var (
	// earlyError matches what a compiler reports while it parses files and loads
	// imports. TypeScript numbers its syntax errors from 1000.
	earlyError = lazy.Regexp(`(?i)syntax ?error|invalid[- ]syntax|\[syntax\]|pars(e|ing) error|fatal error|\bTS1[01]\d\d\b|` +
		`expected ('|one of|declaration|expression|item|identifier)|['>] expected|unclosed|unterminated|not terminated|newline in string|` +
		`illegal start|end of file while parsing|no required module|is not in std|could not import|import cycle|missing go\.sum`)
	goTypeError = lazy.Regexp(`undefined|cannot (use|convert|infer|assign|range|index)|(declared|imported)( as \w+)? and not used|missing return|` +
		`(not enough|too many) (arguments|return values)|invalid (operation|argument)|assignment mismatch|redeclared|unknown field|no new variables|\(typecheck\)`)
)

func speaksOfErrorLimit(text string) bool {
	_, rest, _ := strings.Cut(text, "only showing the first ")
	_, counted, _ := scan.Number(rest)
	return strings.HasPrefix(counted, " errors") || scan.Contains(text, "too many errors", "-fmax-errors")
}

// unitOf returns what a diagnostic's file is checked with: its package, its
// module, the whole project, or nothing but itself.
func unitOf(diagnostic *Trouble) unit {
	file, tool := placeOf(diagnostic).File, diagnostic.Scope.Tool
	if tool == "tsc" && !isSettings(file) {
		return unit{checker: tool}
	}
	switch extension := path.Ext(file); extension {
	case ".go":
		return unit{extension, path.Dir(file)}
	case ".c", ".cc", ".cpp", ".cxx":
		return unit{tool, file}
	case ".rs", ".java", ".kt", ".scala":
		module, sources, _ := strings.Cut("/"+file, "/src/")
		if strings.HasPrefix(sources, "test/") {
			module += "/src/test"
		}
		return unit{extension, module}
	case ".py":
		// One format reads mypy and the linters. Only mypy ends its messages in a code.
		if strings.HasSuffix(diagnostic.Name, "]") {
			tool = "mypy"
		}
		return unit{tool, extension}
	case ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".vue":
		return unit{checker: tool}
	default:
		return unit{tool, extension}
	}
}

func isSettings(file string) bool {
	return scan.HasSuffix(file, ".json", ".toml", "go.mod", "CMakeLists.txt")
}

// placeOf returns where a diagnostic is. Its name starts with that.
func placeOf(diagnostic *Trouble) pipeline.Place {
	place, _, _ := scan.Place(diagnostic.Name)
	place.File = strings.ReplaceAll(place.File, `\`, "/")
	return place
}

func (c *comparison) measureReach() *reach {
	r := &reach{
		errors: map[unit]int{}, lastError: map[string]int{}, unparsed: map[unit]bool{}, untyped: map[unit]bool{}, built: map[string]bool{},
		tested: map[string]bool{}, someUnprinted: c.summary.Unprinted.Errors > 0,
	}
	failedBefore := map[unit]bool{}
	for _, old := range c.known {
		if old.Kind == Diagnostic && old.last() == Failed {
			failedBefore[unitOf(old)] = true
		}
	}
	for _, now := range c.occurrences {
		isNew := now.Kind != Warning && !c.failedBefore(now.Key)
		if now.Kind == Diagnostic {
			r.addError(now, isNew)
		}
		// A unit that failed last time too did not hide the others then.
		if isNew && (now.Kind != Diagnostic || !failedBefore[unitOf(&now.Trouble)]) {
			r.obstacles = append(r.obstacles, now)
		}
	}
	for scope, ending := range c.summary.Tests.Endings {
		if ending.Totals != nil && ending.Totals.Passed+ending.Totals.Failed > 0 {
			r.tested[scope.Name] = true
		}
		r.built[path.Base(scope.Name)] = true
	}
	for _, group := range c.summary.Groups {
		r.gaveUp = r.gaveUp || speaksOfErrorLimit(group.Text)
		if name, isUnbuilt := strings.CutSuffix(group.Text, " [build failed]"); isUnbuilt {
			r.built[path.Base(strings.TrimPrefix(name, "FAIL "))] = false
			r.someUnbuilt = true
		}
	}
	return r
}

func (r *reach) addError(now *occurrence, isNew bool) {
	place, home := placeOf(&now.Trouble), unitOf(&now.Trouble)
	r.lastError[place.File] = max(r.lastError[place.File], place.Line)
	r.errors[home] += now.countIn(place.File)
	if isNew && !r.unparsed[home] && earlyError().MatchString(now.Name) {
		r.unparsed[home] = true
	}
	if isNew && home.checker == ".go" && goTypeError().MatchString(now.Name) {
		r.untyped[home] = true
	}
}

// countIn returns how often a diagnostic stands in a file, and at least 1.
func (o *occurrence) countIn(file string) int {
	count := 0
	for _, group := range o.groups {
		for _, place := range group.Places {
			if filepath.ToSlash(place.File) == file {
				count++
			}
		}
	}
	return max(count, 1)
}

// isHidden reports whether other errors of its unit keep a compiler from printing a diagnostic.
func (r *reach) isHidden(diagnostic *Trouble) bool {
	place, home := placeOf(diagnostic), unitOf(diagnostic)
	lastError := r.lastError[place.File]
	if r.someUnprinted {
		return true
	}
	if home.checker == "eslint" { // It parses each file by itself.
		return r.unparsed[home] && lastError > 0
	}
	if r.unparsed[home] && !earlyError().MatchString(diagnostic.Name) {
		return true
	}
	if r.untyped[home] && isFinding(diagnostic) {
		return true
	}
	gaveUp := r.gaveUp || home.checker == ".go" && r.errors[home] >= goErrorLimit
	return gaveUp && lastError <= place.Line
}

// isFinding reports whether a diagnostic in Go code is from vet or a linter, and not from the compiler.
func isFinding(diagnostic *Trouble) bool {
	return !goTypeError().MatchString(diagnostic.Name) && !earlyError().MatchString(diagnostic.Name)
}

// compiledAgain reports whether a failed run has checked the code that a diagnostic was about.
func (e *evidence) compiledAgain(diagnostic *Trouble) bool {
	r, home := e.reach(), unitOf(diagnostic)
	switch {
	case r.errors[home] > 0:
		return !r.isHidden(diagnostic)
	case home.checker == ".go" && r.hasBuilt(home.files):
		return true
	case home.checker == ".java" && r.tested[path.Base(strings.TrimSuffix(home.files, "/src/test"))]:
		return true
	case len(r.obstacles) == 0:
		return !e.isUnexplained()
	}
	return e.comesAfter(r.obstacles[0], diagnostic)
}

// comesAfter reports whether a run gets to an obstacle only once a diagnostic is gone.
func (e *evidence) comesAfter(obstacle *occurrence, diagnostic *Trouble) bool {
	if obstacle.Kind != Diagnostic {
		cameToTests := e.summary.Tests.Ran || e.summary.Counts.Failed > 0
		return cameToTests && !diagnostic.AfterTests && !e.reach().someUnbuilt
	}
	file := placeOf(&obstacle.Trouble).File
	if isSettings(placeOf(diagnostic).File) {
		return !isSettings(file)
	}
	home, sources := unitOf(diagnostic), e.history.origin.Sources
	return home.checker == ".go" && sources != nil && sources.Imports(file, home.files)
}

func (r *reach) hasBuilt(dir string) bool {
	if name := path.Base(dir); name != "." && name != ".." {
		return r.built[name]
	}
	return len(r.built) > 0 && !r.someUnbuilt
}
