package pattern

import (
	"strings"

	"github.com/dlclark/regexp2/v2"
)

// A Subject is a line that several patterns are tried on. It holds the work
// that they share, and is for one goroutine.
type Subject struct {
	text  string
	outer outerBytes
	// runes is empty until a pattern needs the engine, which reads no bytes.
	runes []rune
}

// Reset turns to the first longLine bytes of text.
func (s *Subject) Reset(text string) {
	if len(text) > longLine {
		text = strings.ToValidUTF8(text[:longLine], "")
	}
	s.text = text
	s.outer = outerBytesOf(text)
	s.runes = s.runes[:0]
}

func (s *Subject) decode() {
	if len(s.runes) > 0 {
		return
	}
	runes := s.runes
	for _, r := range s.text {
		runes = append(runes, r)
	}
	s.runes = runes
}

// slice returns the text of count runes, from the one at index.
func (s *Subject) slice(index, count int) string {
	if len(s.runes) == len(s.text) {
		return s.text[index : index+count]
	}
	rest := s.text[offsetOf(s.text, index):]
	return rest[:offsetOf(rest, count)]
}

// offsetOf returns where the rune at index starts in text.
func offsetOf(text string, index int) int {
	for offset := range text {
		if index == 0 {
			return offset
		}
		index--
	}
	return len(text)
}

// Capture reports whether the pattern matches the subject. It calls found for
// each named group that took part in the match.
func (p *Pattern) Capture(subject *Subject, found func(name, value string)) (matched bool, err error) {
	if !p.screen.passes(subject.text, subject.outer) {
		return false, nil
	}
	if p.meter.isOverdrawn() {
		return false, p.runaway
	}
	subject.decode()
	start := p.meter.start()
	err = p.backtracking.FindRunesMatches(subject.runes, 0, func(match regexp2.MatchView) (more bool) {
		matched = true
		for _, group := range p.groups {
			if index, count, tookPart := match.GroupRange(group.number); tookPart {
				found(group.name, subject.slice(index, count))
			}
		}
		return false
	})
	p.meter.stop(start, len(subject.text), err)
	if p.meter.isOverdrawn() {
		return false, p.runaway
	}
	return matched, nil
}

type group struct {
	name   string
	number int
}

func namedGroups(compiled *regexp2.Regexp) (groups []group) {
	for _, name := range withoutNumbers(compiled.GetGroupNames()) {
		groups = append(groups, group{name, compiled.GroupNumberFromName(name)})
	}
	return groups
}
