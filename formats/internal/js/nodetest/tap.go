package nodetest

import (
	"iter"
	"slices"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/internal/js/internal/runner"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/formats/trace"
	"github.com/pith/pith/pipeline"
)

const (
	versionLabel = "TAP version "
	subtestLabel = "# Subtest: "
	// firstPointSign finds "ok 1 " behind output.
	firstPointSign = "ok 1 "
	// nesting is the indentation of each level of subtests.
	nesting = len("    ")
	// maxOpeningGap is how far the first two lines of a run without a version may be apart.
	maxOpeningGap = 60
	// maxDepth leaves a bit of a word for each level of subtests.
	maxDepth = 62
	// maxTitles is how many comments in a row may be the titles of tape's nested tests.
	maxTitles = 4
)

// TAP reads the Test Anything Protocol.
var TAP = &formats.Format{
	Name:   name,
	Title:  "TAP output",
	Family: pipeline.Tests,
	Signs:  append(formats.Prefixes(versionLabel, subtestLabel, "1..", "ok 1", "not ok "), formats.Sign{Leading: true}, formats.Sign{Contains: firstPointSign}),
	Opens:  opensTAP,
	Glue:   tapGlue,
	New: func(out *formats.Output) formats.Parser {
		return newTAPRound(out)
	},
}

// newTAPRound returns a parser, and withdraws what the one before it has found.
func newTAPRound(out *formats.Output) *tapParser {
	out.StartOver()
	return &tapParser{out: out, run: testrun.New(out, testrun.Options{}), planned: -1}
}

var tapGlue = formats.Glue{{Start: "ok "}, {Start: "not ok "}}

// opensTAP wants two lines of TAP that belong together, since "ok 1" could be anything.
func opensTAP(line *pipeline.Line, ahead iter.Seq[string]) bool {
	text := line.Text[findFirstPoint(line.Text):]
	first, isPoint := parsePoint(text)
	_, isPlan := parsePlan(text)
	if !isPoint && !isPlan && !isVersion(text) && !strings.HasPrefix(text, subtestLabel) {
		return false
	}
	search := tapSearch{atPoint: isPoint, atPlan: isPlan, atVersion: isVersion(text), due: first.number + 1}
	return formats.Ahead(ahead).Limit(maxOpeningGap+1).Any(search.stopsAt) && search.confirmed
}

// findFirstPoint returns where point 1 starts behind printed text, or 0. The router
// cuts a stretch's first line only where that is clear without the lines ahead.
func findFirstPoint(text string) int {
	if strings.HasPrefix(text, "#") {
		return 0
	}
	return tapGlue.Find(text, func(printed, own string) bool { return isGluedPoint(printed, own, 1) })
}

// A tapSearch looks for the second line of TAP.
type tapSearch struct {
	// These say what the first line is. It may also announce a subtest.
	atPoint, atPlan, atVersion bool
	// due is the number of the next point.
	due int
	// pastSecond says that the line right after the first has been read.
	pastSecond bool
	confirmed  bool
}

// stopsAt takes a line, and reports whether it settles the question.
func (s *tapSearch) stopsAt(text string) bool {
	text = scan.Unindent(text)
	if point, ok := parsePoint(text); ok {
		s.confirmed = point.number == s.due
		return true
	}
	if count, ok := parsePlan(text); ok {
		s.confirmed = s.atVersion || count == s.due-1 && !s.atPlan
		return true
	}
	if tapGlue.Find(text, s.isDue) > 0 {
		s.confirmed = !s.atPoint
		s.due++ // The first point may be glued too, so wait for a line that is not.
	}
	startsBlock := s.atPoint && text == "---"
	isFirstComment := s.atVersion && strings.HasPrefix(text, "# ")
	if !s.pastSecond && (startsBlock || isFirstComment) {
		s.confirmed = true
	}
	s.pastSecond = true
	return s.confirmed
}

func (s *tapSearch) isDue(printed, own string) bool { return isGluedPoint(printed, own, s.due) }

func isVersion(text string) bool {
	version, ok := strings.CutPrefix(text, versionLabel)
	return ok && scan.All(version, scan.IsDigit)
}

func parsePlan(text string) (count int, ok bool) {
	rest, found := strings.CutPrefix(text, "1..")
	count, rest, ok = scan.Number(rest)
	endsThere := rest == "" || strings.HasPrefix(rest, " #")
	return count, found && ok && endsThere
}

// A point is a line such as "not ok 2 - title # TODO".
type point struct {
	level  pipeline.Level
	number int
	title  string
	// opens says that its subtests follow in braces, as Vitest has it.
	opens bool
}

func parsePoint(text string) (p point, ok bool) {
	rest, found := scan.CutPrefix(text, "ok ", "not ok ")
	p.number, rest, ok = scan.Number(rest)
	endsWord := rest == "" || rest[0] == ' '
	if !found || !ok || !endsWord {
		return point{}, false
	}
	p.level = pipeline.Pass
	if text[0] == 'n' {
		p.level = pipeline.Fail
	}
	if before, comment, commented := strings.Cut(rest, " # "); commented {
		switch word := strings.ToLower(comment[:min(len(comment), len("skip"))]); word {
		case "skip", "todo":
			rest = before
			p.level = pipeline.Skip
		case "time":
			rest = before
		}
		if strings.HasPrefix(comment, expectedFailure) {
			rest = before
		}
		p.opens = rest == before && strings.HasSuffix(comment, " {")
	}
	p.title = unescape(strings.TrimPrefix(scan.Unindent(rest), "- "))
	if p.title == "" {
		p.title = strings.TrimPrefix(text[:len(text)-len(rest)], "not ")[len("ok "):]
	}
	return p, true
}

func unescape(title string) string {
	if !strings.Contains(title, `\`) {
		return title
	}
	return strings.ReplaceAll(strings.ReplaceAll(title, `\#`, "#"), `\\`, `\`)
}

type tapParser struct {
	out   *formats.Output
	run   *testrun.Run
	path  runner.Path
	names runner.Names
	// started says that a line has been read.
	started bool
	// group is the comment by which tape names the assertions that follow.
	group string
	// nested says that subtests are announced, so that other comments are output.
	versioned, nested bool
	// lastDepth is that of the point before, and failedBelow has a bit for each
	// depth at which one failed since its parent began.
	lastDepth   int
	failedBelow uint64

	pending pending
	// printed is what Node relays of a file's own output, which may say why it crashed.
	printed pipeline.Detail
	// comments are the last lines of such output, unless a point shows them to be tape's titles.
	comments []*pipeline.Record

	planned, counted int
	totals           totals
	bailed           bool
}

func (p *tapParser) Read(line *pipeline.Line) formats.Verdict {
	if p.totals.complete {
		return p.readAfterTotals(line)
	}
	if !p.started {
		p.started = true
		if at := findFirstPoint(line.Text); at > 0 {
			_, own := line.Split(at)
			line = &own
		}
	}
	indent := scan.Indent(line.Text)
	text := line.Text[indent:]
	if p.pending.take(line, indent) || text == "" {
		return formats.Take
	}
	done := p.isDone()
	if point, ok := parsePoint(text); ok && indent%2 == 0 {
		restarts := indent == 0 && point.number == 1
		if restarts && done {
			return formats.Leave
		}
		if restarts && p.counted > 1 && !p.nested {
			return formats.Pass // A test has printed it.
		}
		p.readPoint(line, point, indent)
		return formats.Take
	}
	count, isPlan := parsePlan(text)
	switch {
	case isVersion(line.Text) && (p.versioned || p.counted > 0), isPlan && indent == 0 && p.planned >= 0:
		return formats.Leave
	case isVersion(text):
		p.versioned = true
	case isPlan && indent == 0:
		p.planned = count
		if p.counted > 0 {
			p.planned = p.counted
		}
	case isPlan:
	case text == "}" && indent/nesting < p.path.Depth():
		p.path.Leave(indent / nesting)
	case text[0] == '#':
		return p.readComment(line, indent, done)
	case strings.HasPrefix(text, "Bail out!"):
		p.endPoint()
		p.bailed = true
		p.out.EmitLine(line, pipeline.Entry, pipeline.Error)
		return formats.TakeLast
	case p.pending.explains() && indent > p.pending.indent:
		p.pending.failure.Read(line) // Mocha indents a message without YAML.
	case done && p.path.Depth() == 0:
		return formats.Leave
	default:
		p.endPoint()
		return formats.Pass
	}
	return formats.Take
}

// readAfterTotals looks for another round of Node's watch mode. Unlike another run, it has no version line.
func (p *tapParser) readAfterTotals(line *pipeline.Line) formats.Verdict {
	switch {
	case !p.versioned || !strings.HasPrefix(line.Text, "# "):
		return formats.Leave
	case !strings.HasPrefix(line.Text, subtestLabel):
		return formats.Pass // A test file has printed it.
	}
	p.Close()
	*p = *newTAPRound(p.out)
	p.versioned = true
	return p.Read(line)
}

// IsGlued accepts the point that is due. Runners that announce subtests relay output as comments.
func (p *tapParser) IsGlued(printed, own string) bool {
	if p.nested || p.isDone() || printed[0] == '#' {
		return false
	}
	return isGluedPoint(printed, own, p.counted+1)
}

func isGluedPoint(printed, own string, number int) bool {
	point, ok := parsePoint(own)
	return ok && point.number == number && !isWordEndingInOK(printed, own)
}

// isWordEndingInOK tells "took 3 seconds" from a point.
func isWordEndingInOK(printed, own string) bool {
	word := printed[scan.SkipBack(printed, len(printed), scan.IsLetter):] + own[:len("ok")]
	return slices.Contains([]string{"took", "look", "book", "hook", "webhook"}, strings.ToLower(word))
}

// isDone reports whether the plan is met. A plan that comes last is met whatever it says.
func (p *tapParser) isDone() bool { return p.planned >= 0 && p.counted >= p.planned }

func (p *tapParser) readComment(line *pipeline.Line, indent int, done bool) formats.Verdict {
	text := strings.TrimPrefix(line.Text[indent+len("#"):], " ")
	switch title, isSubtest := strings.CutPrefix(line.Text[indent:], subtestLabel); {
	case isSubtest:
		p.endPoint()
		p.emitComments(0)
		p.nested = true
		p.group = ""
		p.path.Enter(indent/nesting, unescape(title), separator)
	case indent == 0 && p.totals.read(text):
		p.endPoint()
	case p.pending.explains() && !strings.HasPrefix(text, "Looks like you "):
		p.pending.failure.Cover(line)
		p.pending.failure.Weigh(text, line.Number)
	case done, p.nested && indent > 0, !p.versioned:
		p.endPoint()
		return formats.Pass
	default:
		p.endPoint()
		p.relay(line, text)
	}
	return formats.Take
}

// relay reads a comment that is what a test file printed or, if a point comes
// next, tape's title for it or for a test around it.
func (p *tapParser) relay(line *pipeline.Line, text string) {
	if len(p.comments) == 0 {
		p.printed = pipeline.Detail{}
	}
	quote := pipeline.Quote{Text: text, Line: line.Number, Weight: pipeline.Context}
	switch {
	case trace.IsException(text):
		quote.Weight = pipeline.Cause
	case trace.IsLibraryPath(text) || scan.IsRuler(text) || text == "}" || strings.HasPrefix(text, "Node.js v"):
		quote.Weight = pipeline.Noise
	}
	p.printed.Add(quote)
	if quote.Weight == pipeline.Noise {
		return
	}
	comment := pipeline.NewRecord(pipeline.Entry, pipeline.Info, text)
	comment.Cover(line)
	p.comments = append(p.comments, comment)
	if p.nested {
		p.emitComments(1)
		return
	}
	p.emitComments(maxTitles)
	p.group = comment.Text + separator
}

// emitComments takes all but the last few comments for output.
func (p *tapParser) emitComments(kept int) {
	count := max(len(p.comments)-kept, 0)
	for _, comment := range p.comments[:count] {
		p.out.Emit(comment)
	}
	p.comments = slices.Delete(p.comments, 0, count)
}

func (p *tapParser) readPoint(line *pipeline.Line, point point, indent int) {
	p.endPoint()
	p.comments = nil
	depth := min(indent/nesting, maxDepth)
	if depth == 0 {
		p.counted++
	}
	p.path.Leave(depth)
	id := testrun.ID{Name: p.names.Of(&p.path, p.group+point.title)}
	p.pending = pending{
		id: id, level: point.level, indent: indent, parent: point.opens || p.lastDepth > depth, suite: point.opens,
		failedChild: point.opens || p.failedBelow>>(depth+1) != 0,
	}
	p.lastDepth = depth
	p.failedBelow &= 1<<(depth+1) - 1
	if point.opens {
		p.path.Enter(depth, point.title, separator)
	}
	if point.level == pipeline.Fail {
		p.failedBelow |= 1 << depth
		p.pending.test = p.run.Result(line, id, pipeline.Fail)
		p.pending.failure = runner.Describe(p.pending.test)
		return
	}
	p.pending.line = *line
}

// endPoint settles the last point, now that all about it has been said.
func (p *tapParser) endPoint() {
	last := &p.pending
	switch {
	case last.level == pipeline.Unrated:
		return
	case last.failure != nil:
		p.endFailure(last)
		p.run.Flush()
	case last.isCounted():
		p.run.Result(&last.line, last.id, last.level)
	}
	p.pending = pending{}
}

func (p *tapParser) endFailure(last *pending) {
	failure := last.failure
	switch {
	case last.throughSubtests, last.failedChild && len(failure.Detail.Quotes) == 0:
		failure.Role = pipeline.Parent
		if !last.timed || last.suite {
			p.run.Drop(last.test)
		}
	case last.suite:
		failure.AsError("")
	default:
		if isFileFailure(failure) {
			failure.Scope = fileScope
			failure.Absorb(&pipeline.Record{Body: &pipeline.Body{Detail: p.printed}})
			p.printed = pipeline.Detail{}
		}
		locate(failure, last.place)
	}
}

func (p *tapParser) Close() {
	p.endPoint()
	p.emitComments(1)
	if p.bailed || p.totals.complete || p.isDone() {
		p.totals.end(p.run, p.bailed)
	} else {
		p.out.CutOff()
	}
}
