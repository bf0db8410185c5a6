package vitest

import (
	"strings"

	"github.com/pith/pith/formats/internal/js/internal/runner"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/pipeline"
)

// A listing is the tests shown under a file's line. Depending on the version
// and the reporter these are all, or only the failed and slow ones, and their
// suites may be missing. Passes are emitted only if all are there in full.
type listing struct {
	scope  string
	failed bool
	// missing counts the file's tests that have not been listed in full.
	missing int
	path    runner.Path
	// others are the listed tests that did not fail.
	others []listedTest
}

type listedTest struct {
	line  pipeline.Line
	name  string
	level pipeline.Level
}

func levelOf(mark string) pipeline.Level {
	switch mark {
	case "✓", "√":
		return pipeline.Pass
	case "×", "❯":
		return pipeline.Fail
	case "↓", "□":
		return pipeline.Skip
	case "·":
		return pipeline.Info
	}
	return pipeline.Unrated
}

// readResult reads the line of a file, a suite or a test, or a message under one.
func (p *parser) readResult(line *pipeline.Line, text string) bool {
	indent := len(line.Text) - len(text)
	mark, rest, _ := strings.Cut(text, " ")
	level := levelOf(mark)
	switch {
	case indent == 0:
		return false
	case mark == "→" && p.marked != nil:
		p.marked.Cover(line)
		p.marked.Weigh(rest, line.Number)
		p.inMessage = true
		return true
	case level <= pipeline.Info:
		return level == pipeline.Info && !p.console.open // Not run, or not yet.
	}
	p.marked = nil
	p.inMessage = false
	file, name, named := strings.Cut(rest, separator)
	switch {
	case indent > 1 && p.listing.scope != "":
		p.listTest(line, level, (indent-len("   "))/2, rest)
	case indent > 1:
		return mark != "×" && mark != "✓" && !p.console.open // A terminal's view of the running tests.
	case named:
		p.verbose = true
		p.result(line, level, scopeOf(file), p.withoutTime(name))
	default:
		return p.startListing(level, rest) || mark == "❯"
	}
	p.console.open = false
	return true
}

func (p *parser) result(line *pipeline.Line, level pipeline.Level, scope, name string) {
	failed := p.run.Result(line, testrun.ID{Scope: scope, Name: name}, level)
	if failed != nil {
		p.console.tails.Keep(fileOf(scope))
		p.marked = runner.Describe(failed)
	}
}

// startListing reads "src/a.test.ts (6 tests | 3 failed) 23ms".
func (p *parser) startListing(level pipeline.Level, text string) bool {
	file, counts, _ := scan.CutLast(text, " (")
	total, rest, ok := scan.Number(counts)
	if !ok || !scan.HasPrefix(rest, " test", ")") {
		return false
	}
	p.endListing()
	l := &p.listing
	l.scope = pipeline.Copy(scopeOf(file))
	l.failed = level == pipeline.Fail
	l.missing = total
	l.path.Leave(0)
	p.console.open = false
	if l.failed {
		p.console.tails.Keep(fileOf(l.scope))
	}
	return true
}

func (p *parser) listTest(line *pipeline.Line, level pipeline.Level, depth int, text string) {
	l := &p.listing
	if title, count, _ := scan.CutLast(text, " ("); strings.HasSuffix(count, ")") && scan.All(count[:len(count)-1], scan.IsDigit) {
		l.path.Enter(depth, title, separator)
		return
	}
	whole := depth <= l.path.Depth() && len(l.others) < testrun.MaxHeld
	if whole {
		l.missing--
	}
	l.path.Leave(depth)
	name := l.path.Name(p.withoutTime(text))
	if level == pipeline.Fail {
		p.result(line, level, l.scope, strings.TrimPrefix(name, fileOf(l.scope)+separator))
	} else if whole {
		test := listedTest{line: *line, name: pipeline.Copy(name), level: level}
		test.line.Text = "" // Only its place is needed, and the text would hold the input in memory.
		l.others = append(l.others, test)
	}
}

func (p *parser) endListing() {
	l := &p.listing
	if l.scope == "" {
		return
	}
	complete := l.missing == 0 && len(l.others) > 0
	if complete {
		for i := range l.others {
			test := &l.others[i]
			p.result(&test.line, test.level, l.scope, test.name)
		}
	}
	p.files.Done(l.scope, l.failed, complete)
	l.scope = ""
	l.others = l.others[:0]
}

// withoutTime takes " 7ms (retry x1) 30 MB heap used" off a test's name.
func (p *parser) withoutTime(name string) string {
	// slow is the time in milliseconds from which every version lists it.
	const slow = 300
	if rest, ok := strings.CutSuffix(name, " MB heap used"); ok {
		name, _, _ = scan.CutLast(rest, " ")
	}
	for strings.HasSuffix(name, ")") {
		rest, note, _ := scan.CutLast(name, " (")
		if !scan.HasPrefix(note, "retry x", "repeat x") {
			break
		}
		name = rest
	}
	rest, last, _ := scan.CutLast(name, " ")
	time, unit, isNumber := scan.Number(last)
	isTime := isNumber && unit == "ms"
	if isTime && (!p.untimed || time >= slow) {
		return strings.TrimRight(rest, " ")
	}
	return name
}

// scopeOf spells a file in one way: "|project| file", without a line number.
// In colour the project stands between spaces.
func scopeOf(text string) string {
	text = strings.TrimSpace(text)
	if scan.IsDigit(scan.At(text, len(text)-1)) {
		text = strings.TrimRight(text, ":0123456789")
	}
	if project, file, ok := strings.Cut(text, "  "); ok {
		return "|" + strings.Trim(project, "|") + "| " + scan.Unindent(file)
	}
	return text
}

func fileOf(scope string) string {
	if _, file, ok := strings.Cut(scope, "| "); ok {
		return file
	}
	return scope
}
