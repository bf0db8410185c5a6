package stages

import (
	"slices"
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// How many kinds before and after an alarming one may be evidence.
const kindsBeforeAlarm, kindsAfterAlarm = 3, 8

// A single is a kind of calm information that has come once. A large input has
// tens of thousands and shows none, so each gets a group only if it comes again
// or stands near an alarm. The others end as part of the level's bulk.
type single struct {
	text, lane string
	stretch    *pipeline.Stretch
	key        uint64
	span       pipeline.Span
	line       int
}

// singles holds them by slot, in pages that are never copied.
type singles struct {
	pages []*[singlesPerPage]single
	texts strings.Builder
}

const singlesPerPage = 512

func (s *singles) at(slot int) *single {
	for len(s.pages) <= slot/singlesPerPage {
		s.pages = append(s.pages, new([singlesPerPage]single))
	}
	return &s.pages[slot/singlesPerPage][slot%singlesPerPage]
}

func (s *singles) copy(text string) string {
	const chunk = 64 << 10
	if s.texts.Cap()-s.texts.Len() < len(text) {
		s.texts.Reset()
		s.texts.Grow(chunk)
	}
	s.texts.WriteString(text)
	return s.texts.String()[s.texts.Len()-len(text):]
}

func (g *grouper) mayBeSingle(record *pipeline.Record, key uint64) bool {
	return record.Level == pipeline.Info && g.kinds[pipeline.Info] > g.shownKinds() &&
		record.Body == nil && record.Role == pipeline.Entry && record.Lines == 1 && key == record.Fingerprint
}

// shownKinds is how many kinds of information a report can choose from.
func (g *grouper) shownKinds() int { return max(maxTemplated, g.options.Budget/shortLine) }

func (g *grouper) addSingle(record *pipeline.Record) {
	slot := len(g.slots)
	g.slots = append(g.slots, nil)
	g.byKey[record.Fingerprint] = slot
	*g.singles.at(slot) = single{
		text: g.singles.copy(pipeline.Clip(record.Text, maxInfoText)), lane: record.Lane,
		stretch: record.Stretch, key: record.Fingerprint, span: record.Span, line: record.Line,
	}
	g.coveredBytes += g.note(slot, record.Span)
	g.coveredLines++
}

// groupAt returns the group in a slot, and makes it if a single is there.
func (g *grouper) groupAt(slot int) *group {
	if g.slots[slot] == nil {
		s := g.singles.at(slot)
		made := &group{slot: slot, key: s.key, fingerprint: s.key}
		made.Level = pipeline.Info
		made.Count = 1
		made.Lines = 1
		made.Alarm = scan.Alarm(s.text)
		made.extend(s.line, s.line, s.span)
		g.describe(made, &pipeline.Record{Level: pipeline.Info, Text: s.text, Lane: s.lane, Stretch: s.stretch, Line: s.line})
		g.slots[slot] = made
	}
	return g.slots[slot]
}

// settleSingles leaves no slot without a group.
func (g *grouper) settleSingles() {
	job := &g.scene.job
	for slot, group := range g.slots {
		if group != nil && group.isAlarm() && (!job.isSure || !job.isAside(group.First, group.Last, group.Text)) {
			for near := max(slot-kindsBeforeAlarm, 0); near < min(slot+kindsAfterAlarm+1, len(g.slots)); near++ {
				g.groupAt(near)
			}
		}
	}
	if !slices.Contains(g.slots, nil) {
		return
	}
	bulk := g.bulkOf(pipeline.Info)
	for slot, group := range g.slots {
		if group == nil {
			s := g.singles.at(slot)
			bulk.extend(s.line, s.line, s.span)
			bulk.Count, bulk.Lines, g.slots[slot] = bulk.Count+1, bulk.Lines+1, bulk
		}
	}
}

func (g *group) isAlarm() bool { return g.Alarm >= pipeline.Alarming || g.Level >= pipeline.Error }
