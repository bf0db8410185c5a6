package declared

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/logs"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

const (
	// maxDetail is how many lines of one failure a report is sure to have room
	// for. Behind more than that, a line could be buried.
	maxDetail = 12
	// maxLabelWords is how many words a rule may drop from a line, as the first of "CHECK name FAILED".
	maxLabelWords = 1
)

var (
	// verdictWords are what a report says in its own way about a failure or an error.
	verdictWords = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(fail(s|ed|ing|ures?)?|error(s|ed)?|not ok)\b`)
	})
	failureCount = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b[1-9]\d* (\w+ )?(fail|error)|\b(fail|error)\w*[:= ]+[1-9]`)
	})
)

// distrust takes from a definition the habits that withdraw or fold a failure.
func (d *definition) distrust() *fault {
	d.Retries = false
	d.CountsRetriesOnce = false
	d.ExplainsAll = false
	d.SubtestSeparator = ""
	d.StepSeparator = ""
	return checkFamily("family", d.Family, []pipeline.Family{pipeline.Tests, pipeline.Build})
}

// A guard is the parser of an untrusted format. A line that speaks of failure
// is either shown as part of a failure, or left to the log.
type guard struct {
	parser *parser
	// owesLine says that the current line speaks of failure, and has not been shown.
	owesLine bool
	// room is how many more such lines the last failure or error may take.
	room int
}

func newGuard(parser *parser) *guard {
	parser.guard = &guard{parser: parser}
	return parser.guard
}

func (g *guard) Read(line *pipeline.Line) formats.Verdict {
	g.owesLine = speaksOfFailure(line.Text)
	verdict := g.parser.Read(line)
	switch {
	case g.owesLine && verdict == formats.Take:
		return formats.Pass
	case g.owesLine && verdict == formats.TakeLast:
		return formats.Leave
	}
	return verdict
}

func (g *guard) Preview(lines []pipeline.Line) { g.parser.Preview(lines) }

func (g *guard) Close() { g.parser.Close() }

// perform lets an action do no more than is safe. One that it does not know counts as hiding its line.
func (g *guard) perform(action string) {
	switch g.meaning(action) {
	case "flaky", actionStartOver, actionMayStartOver:
	case "fail", "explain", "explain-more", "recap":
		g.room = maxDetail
		g.show(action, "name", "scope", "note", "message", "file")
	case "error", "wrap-up":
		g.room = maxDetail
		g.show(action, "message", "code", "file")
	case "warning", "info":
		g.room = 0
		g.warn(action)
	case "cause", "clue":
		g.addDetail(action, "text")
	case "message":
		g.addDetail(action, "message")
	case "context", "noise", "place":
		g.addDetail(action, "")
	case "pass":
		g.pass()
	case "totals", "end", "stop":
		g.owesLine = g.owesLine && !g.countsItsFailures()
		g.hide(action)
	case actionIgnore, actionLog, actionLeave:
	default:
		g.hide(action)
	}
}

// meaning resolves the one action whose level comes from the line.
func (g *guard) meaning(action string) string {
	if action != "diagnostic" {
		return action
	}
	if levelOf(g.parser.fields.get("severity")) == pipeline.Error {
		return "error"
	}
	return "warning"
}

// show performs an action that shows the named fields, and adds the line if they leave out too much of it.
func (g *guard) show(action string, shown ...string) {
	p := g.parser
	needsLine := g.owesLine && !g.isToldBy(shown)
	actions[action](p)
	if needsLine {
		g.quoteLine()
	}
	g.owesLine = false
}

// pass counts a test whose name merely has a word of failure, but not a line that the log calls one.
func (g *guard) pass() {
	text := g.parser.line.Text
	if logs.IsSuccess(text) && !failureCount().MatchString(text) {
		g.owesLine = false
	}
	if g.owesLine && isLoggedAsFailure(text) {
		g.parser.setAside()
		return
	}
	g.hide("pass")
}

// warn performs an action that makes a mild record, unless the line is plainly worse.
func (g *guard) warn(action string) {
	text := g.parser.line.Text
	mayBeMild := action != "info" && !statesFailure(text) && g.isToldBy([]string{"message", "code", "file", "severity"})
	if g.owesLine && !mayBeMild {
		g.parser.setAside()
		return
	}
	g.owesLine = false
	actions[action](g.parser)
}

// addDetail performs an action that adds the line to the last record. Field is what it shows of it, if anything.
func (g *guard) addDetail(action, field string) {
	p := g.parser
	hasRoom := g.room > 0 && (p.test != nil || p.diagnostic != nil)
	if field != "" {
		g.room--
	}
	switch {
	case !g.owesLine:
		actions[action](p)
	case !hasRoom:
	case field != "" && p.fields.get(field) == "":
		actions[action](p) // Without the field, it shows the whole line.
		g.owesLine = false
	case action == "context" || action == "noise":
		g.quoteLine()
		g.owesLine = false
	default:
		g.show(action, field, "file")
	}
}

// hide performs an action that shows nothing. If the log must get the line, the
// action has a covered copy, since a line belongs to the first record that covers it.
func (g *guard) hide(action string) {
	p := g.parser
	g.room = 0
	if line := p.line; g.owesLine {
		spent := *line
		new(pipeline.Record).Cover(&spent)
		p.line = &spent
		defer func() { p.line = line }()
	}
	actions[action](p)
}

func (g *guard) quoteLine() {
	g.room--
	g.parser.fields.set("text", g.parser.line.Text)
	g.parser.show(pipeline.Cause)
}

// isToldBy reports whether the fields hold all that the line says, but for its verdict and a label.
func (g *guard) isToldBy(fields []string) bool {
	rest := g.parser.line.Text
	for _, name := range fields {
		if value := g.parser.fields.get(name); value != "" {
			rest = strings.Replace(rest, value, " ", 1)
		}
	}
	rest = verdictWords().ReplaceAllString(rest, " ")
	words := 0
	for word := range strings.FieldsFuncSeq(rest, func(r rune) bool { return !unicode.IsLetter(r) }) {
		if len(word) > len("ms") { // Units and "at" are no news.
			words++
		}
	}
	return words <= maxLabelWords && scan.Alarm("; "+rest) < pipeline.Alarming
}

// countsItsFailures reports whether the line is a count of failures and no more, and the rule has read some.
func (g *guard) countsItsFailures() bool {
	text := g.parser.line.Text
	isOnlyCount := failureCount().MatchString(text) && scan.Alarm(verdictWords().ReplaceAllString(text, " ")) < pipeline.Alarming
	return isOnlyCount && g.parser.fields.counts().Failed > 0
}

func speaksOfFailure(text string) bool {
	return scan.Alarm(text) >= pipeline.Alarming || isLoggedAsFailure(text)
}

// statesFailure knows the lines that no tool means as a warning.
func statesFailure(text string) bool {
	if logs.Level(text) == pipeline.Warn {
		return false
	}
	return isLoggedAsFailure(text) || scan.Alarm(text) == pipeline.Fatal || verdictWords().MatchString(text)
}

func isLoggedAsFailure(text string) bool {
	return logs.Level(text) >= pipeline.Error || logs.IsFailureMark(text) || logs.IsWrapUp(text) || scan.IsDeath(text)
}
