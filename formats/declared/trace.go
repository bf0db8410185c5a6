package declared

import (
	"fmt"
	"slices"
	"strings"
)

// A Step says that a rule has matched a line.
type Step struct {
	// Line is the number of the line, and Rule that of the rule in its file. Both count from 1.
	Line, Rule int
	Action     string
	// Fields lists the values that the action was given, as name="value".
	Fields string
	// Logged says that the format is untrusted and the line speaks of failure, so the log got it too.
	Logged bool
}

// perform carries out the action of a rule that has matched.
func (p *parser) perform(rule *rule, action string) {
	var step Step
	if p.trace != nil {
		step = Step{Line: p.line.Number, Rule: slices.Index(p.Rules, rule) + 1, Action: action, Fields: p.fields.String()}
	}
	if p.guard != nil {
		p.guard.perform(action)
		step.Logged = p.guard.owesLine
	} else {
		actions[action](p)
	}
	if p.trace != nil {
		p.trace(step)
	}
}

func (f *fields) String() string {
	var pairs []string
	for _, field := range slices.Concat(f.remembered, f.ofLine) {
		if value := f.get(field.name); value != "" {
			pairs = append(pairs, fmt.Sprintf("%s=%q", field.name, value))
		}
	}
	slices.Sort(pairs)
	return strings.Join(slices.Compact(pairs), " ")
}
