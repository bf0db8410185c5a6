package declared

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pith/pith/internal/pattern"
)

// A reading is what the rules make of a line. It depends on nothing but the
// line's text and the state before it, so any goroutine can work it out.
type reading struct {
	hits      []hit
	nextState string
}

// A hit is a rule that has matched, with the values of its named groups.
type hit struct {
	rule   *rule
	groups []field
}

// A matcher tries rules on lines. Its readings are good until it is reset.
type matcher struct {
	rules   []*rule
	subject pattern.Subject
	hits    []hit
	groups  []field
}

func (m *matcher) reset() {
	m.hits = m.hits[:0]
	m.groups = m.groups[:0]
}

func (m *matcher) read(state, text string) reading {
	m.subject.Reset(text)
	found := m.readIn(state)
	endsBlock := len(found.hits) == 0 && state != firstState && strings.TrimSpace(text) != ""
	if endsBlock {
		return m.readIn(firstState)
	}
	return found
}

func (m *matcher) readIn(state string) reading {
	firstHit := len(m.hits)
	for _, rule := range m.rules {
		firstGroup := len(m.groups)
		if !rule.holdsIn(state) || !m.capture(rule) {
			continue
		}
		m.hits = append(m.hits, hit{rule, m.groups[firstGroup:]})
		state = cmp.Or(rule.Then, state)
		if !rule.Continue {
			break
		}
	}
	return reading{hits: m.hits[firstHit:], nextState: state}
}

// capture reports whether the line matches the rule, and then adds the named groups that took part.
func (m *matcher) capture(rule *rule) bool {
	capture := func(e *expression) bool { return must(e.compiled().Capture(&m.subject, m.addGroup)) }
	return capture(rule.Match) || slices.ContainsFunc(rule.Or, capture)
}

func (m *matcher) addGroup(name, value string) { m.groups = append(m.groups, field{name, value}) }

func (r *rule) holdsIn(state string) bool { return len(r.In) == 0 || slices.Contains(r.In, state) }

func (r *rule) matches(text string) bool {
	return r.Match.matches(text) || slices.ContainsFunc(r.Or, func(other *expression) bool { return other.matches(text) })
}
