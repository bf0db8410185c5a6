package group

import (
	"strings"

	"github.com/pith/pith/pipeline"
)

const (
	singlesPerPage = 512
	// textChunk is how many bytes of the singles' text share one allocation.
	textChunk = 64 << 10
)

// A single is a kind of calm information that has come once. A large input has
// tens of thousands and shows none, so each gets a group only if it comes again
// or stands near an alarm. The others end as part of the level's bulk.
type single struct {
	text, lane string
	stretch    *pipeline.Stretch
	key        uint64
	span       pipeline.Span
	line       int
	alarm      pipeline.Alarm
}

// singles holds them by slot, in pages that are never copied.
type singles struct {
	pages []*[singlesPerPage]single
	texts strings.Builder
}

func (s *singles) at(slot int) *single {
	for len(s.pages) <= slot/singlesPerPage {
		s.pages = append(s.pages, new([singlesPerPage]single))
	}
	return &s.pages[slot/singlesPerPage][slot%singlesPerPage]
}

func (s *singles) copy(text string) string {
	if s.texts.Cap()-s.texts.Len() < len(text) {
		s.texts.Reset()
		s.texts.Grow(textChunk)
	}
	s.texts.WriteString(text)
	return s.texts.String()[s.texts.Len()-len(text):]
}

func (g *Grouper) mayBeSingle(record *pipeline.Record, key uint64) bool {
	if g.levels[pipeline.Info].kinds <= g.options.ShownKinds {
		return false
	}
	return isPlainLine(record, key) && !g.hasFewTemplates()
}

func (g *Grouper) addSingle(record *pipeline.Record, alarm pipeline.Alarm) {
	slot := len(g.slots)
	g.slots = append(g.slots, nil)
	g.byKey[record.Fingerprint] = slot
	*g.singles.at(slot) = single{
		text: g.singles.copy(pipeline.Clip(record.Text, maxInfoText)), lane: record.Lane,
		stretch: record.Stretch, key: record.Fingerprint, span: record.Span, line: record.Line, alarm: alarm,
	}
	g.index(slot, record.Span)
	g.coveredBytes += record.Span.End - record.Span.Start
	g.coveredLines++
}

// groupAt returns the group in a slot, and makes it if a single is there.
func (g *Grouper) groupAt(slot int) *group {
	if g.slots[slot] == nil {
		s := g.singles.at(slot)
		made := &group{slot: slot, key: s.key}
		made.Group = pipeline.Group{Level: pipeline.Info, Count: 1, Lines: 1, Alarm: s.alarm, Fingerprint: s.key}
		made.extend(s.line, s.line, s.span)
		g.describe(made, &pipeline.Record{Level: pipeline.Info, Text: s.text, Lane: s.lane, Stretch: s.stretch, Line: s.line})
		g.slots[slot] = made
	}
	return g.slots[slot]
}

// foldSingles adds the singles that are left to the bulk, so that each slot has a group.
func (g *Grouper) foldSingles() {
	for slot, group := range g.slots {
		if group == nil {
			bulk, s := g.bulkOf(pipeline.Info), g.singles.at(slot)
			bulk.extend(s.line, s.line, s.span)
			bulk.Count++
			bulk.Lines++
			g.slots[slot] = bulk
		}
	}
}
