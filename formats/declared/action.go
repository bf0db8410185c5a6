package declared

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pith/pith/pipeline"
)

// An action is what a rule does with its line.
type action struct {
	name string
}

// The actions that decide who reads a line.
const (
	// actionIgnore takes the line and shows nothing of it.
	actionIgnore = "ignore"
	// actionLog leaves the line to other formats, and actionLeave also ends the stretch.
	actionLog   = "log"
	actionLeave = "leave"
)

const (
	actionStartOver    = "start-over"
	actionMayStartOver = "may-start-over"
)

// actions holds what each action does, beyond the parser's verdict on the line.
var actions = map[string]func(*parser){
	actionIgnore: func(*parser) {},
	actionLog:    func(*parser) {},
	actionLeave:  func(*parser) {},

	// These take the fields name, scope and key. A failure also takes message, note, file, line and column.
	"start":        (*parser).start,
	"output":       (*parser).output,
	"pass":         func(p *parser) { p.result(pipeline.Pass) },
	"skip":         func(p *parser) { p.result(pipeline.Skip) },
	"fail":         func(p *parser) { p.describe(p.tests().Result(p.line, p.testID(), pipeline.Fail)) },
	"explain":      (*parser).explain,
	"explain-more": func(p *parser) { p.describe(p.tests().ExplainMore(p.line, p.testID())) },
	"recap":        (*parser).recap,
	"flaky":        func(p *parser) { p.tests().Flaky(p.testID()) },
	"hold":         (*parser).hold,
	// This forgets what is held, such as an error that a passing test has logged.
	"discard": (*parser).discard,

	// These take the fields passed, failed, skipped and total, and the last two also scope.
	"count":  func(p *parser) { p.tests().Count(p.fields.counts()) },
	"totals": func(p *parser) { p.tests().Totals(p.fields.counts()) },
	"end":    func(p *parser) { p.end(pipeline.Ending{}) },
	"stop":   func(p *parser) { p.end(pipeline.Ending{Partial: true}) },
	// This adds the passes so far to totals that leave them out.
	"total-passes": (*parser).totalPasses,

	// These take the fields message, code, file, line and column, and the first also severity.
	"diagnostic": func(p *parser) { p.diagnose(pipeline.Diagnostic, levelOf(p.fields.get("severity"))) },
	"error":      func(p *parser) { p.diagnose(pipeline.Diagnostic, pipeline.Error) },
	"warning":    func(p *parser) { p.diagnose(pipeline.Diagnostic, pipeline.Warn) },
	"wrap-up":    func(p *parser) { p.diagnose(pipeline.WrapUp, pipeline.Error) },
	"info":       func(p *parser) { p.diagnose(pipeline.Entry, pipeline.Info) },

	// These add to the last failure or diagnostic. The first four show the field text, or else the line.
	"cause":   func(p *parser) { p.show(pipeline.Cause) },
	"clue":    func(p *parser) { p.show(pipeline.Clue) },
	"context": func(p *parser) { p.show(pipeline.Context) },
	"noise":   func(p *parser) { p.show(pipeline.Noise) },
	"place":   (*parser).place,
	"message": (*parser).message,
	// This takes the fields message and code.
	"message-more": (*parser).extendMessage,

	// This takes the fields errors and warnings: the totals of a tool that may print only some.
	"found": (*parser).found,

	// These begin a round of a watch mode, and withdraw the round before: the second only if the command does not end by itself.
	actionStartOver:    func(p *parser) { p.startRound(p.out.StartOver) },
	actionMayStartOver: func(p *parser) { p.startRound(p.out.MayStartOver) },
}

// UnmarshalText checks the name, where the decoder can say which line it stands in.
func (a *action) UnmarshalText(text []byte) error {
	a.name = string(text)
	if actions[a.name] == nil {
		return fmt.Errorf("unknown action %q; there are %s", a.name, strings.Join(slices.Sorted(maps.Keys(actions)), ", "))
	}
	return nil
}

func (a *action) takesLine() bool { return a.name != actionLog && a.name != actionLeave }

// levelOf reads a tool's word for a severity. Any that is not known to be mild is an error.
func levelOf(severity string) pipeline.Level {
	switch strings.ToLower(severity) {
	case "warning", "warn", "w", "info", "i", "note", "notice", "hint", "style", "advice", "suggestion", "⚠", "!", "ℹ":
		return pipeline.Warn
	}
	return pipeline.Error
}
