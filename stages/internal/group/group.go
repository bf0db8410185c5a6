// Package group folds the records that have one fingerprint into one group,
// and tells the index which bytes belong to which.
package group

import (
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/internal/secrets"
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages/internal/edits"
	"github.com/pith/pith/stages/internal/normalize"
)

const (
	// MaxKinds is how many groups one level can have. Further kinds share one.
	MaxKinds = 50_000
	// maxAlarmingKinds more are allowed for lines that speak of a failure.
	maxAlarmingKinds = 5000
	// maxKeys bounds the memory of kinds that were found to say no such thing.
	maxKeys = 4 * MaxKinds
	// maxInfoText is kept of a line that is neither error nor warning.
	maxInfoText = 500
	// maxDetail is the most lines of detail that a report shows of one group.
	maxDetail = 40
	// Once the groups of one level hold maxDetailBytes, further ones keep only
	// scarceDetail lines.
	maxDetailBytes = 2 << 20
	scarceDetail   = 2
)

// Options tune a [Grouper].
type Options struct {
	// ShownKinds is how many kinds of information a report can choose from.
	ShownKinds int
	// Identify keeps what a history needs.
	Identify bool
	// Index, if set, is told which bytes belong to which slot.
	Index func(slot int, span pipeline.Span)
	// Rewrite is applied to all text that a report may show.
	Rewrite func(string) string
}

// A Grouper reads the records of each batch.
type Grouper struct {
	// Failed and Errors count the failed tests and the errors so far.
	Failed, Errors int
	// Restart is the line at which a watch mode last started over, or 0.
	Restart int

	options Options
	summary *pipeline.Summary
	tests   *testResults

	// byKey holds the slot of each kind.
	byKey map[uint64]int
	// slots are the groups in the order in which they were made, or nil for singles.
	slots   []*group
	singles singles
	known   *knownTemplates
	levels  [pipeline.Levels]levelState
	// varied counts the groups that are watched for varying values.
	varied int
	// printed holds a hash of each diagnostic so far, with its place.
	printed map[uint64]bool
	rounds  map[*pipeline.Stretch]*round
	// doubted are the rounds that may have been separate runs.
	doubted []*pipeline.Stretch
	// lastRound saves looking up the round of each test.
	lastRound *round
	// roundBulks are the groups in which rounds keep their tests that did not fail.
	roundBulks []*group
	// quieted are the records of this batch that a custom stage has rated below an error.
	quieted map[*pipeline.Record]bool

	// explaining are the first spans of failures and errors, other than wrap-ups.
	explaining   []pipeline.Span
	coveredBytes int64
	coveredLines int
}

// A levelState is what the groups of one level have used up.
type levelState struct {
	kinds, detailBytes, files int
	// bulk holds the records that have no group of their own.
	bulk *group
}

// A group is a pipeline.Group while it grows.
type group struct {
	pipeline.Group
	slot int
	// key is the fingerprint, with the scope or the round that sets the group apart.
	key uint64
	// message and values are hashes of why a test failed.
	message, values uint64
	// firstNamesake is the fingerprint of "name" if the test is "name #2".
	firstNamesake uint64
	variety       *variety
	// files are those of a diagnostic's places, by their names in the input.
	files map[string]*pipeline.File
	// isMixed says that it holds other words than its text has, which were not counted.
	isMixed bool
	// raw says that Text and Heading have not been through Rewrite yet.
	raw bool
	// resultStart is where a test's result stands, if the output that it was
	// given afterwards stands earlier. That output does not move it up the list.
	resultStart int64
	// round is the one that made the group, if any did.
	round *round
	// mergedInto is set once the group has become part of another.
	mergedInto *group
}

// New returns a grouper that fills summary.
func New(summary *pipeline.Summary, options Options) *Grouper {
	g := &Grouper{
		options: options, summary: summary,
		byKey: map[uint64]int{}, printed: map[uint64]bool{}, rounds: map[*pipeline.Stretch]*round{},
		quieted: map[*pipeline.Record]bool{},
	}
	g.tests = newTestResults(options.Identify, g.copyName)
	return g
}

// Add reads records, with the edits that custom stages made to them.
func (g *Grouper) Add(records []pipeline.Record, changes []edits.Edit) {
	clear(g.quieted)
	for _, change := range changes {
		if change.Rating.Overruled && change.Rating.Level < pipeline.Error {
			g.quieted[change.Record] = true
		}
	}
	for i := range records {
		if record := &records[i]; record.IsStatement() {
			g.readStatement(record)
		} else {
			g.add(record)
		}
	}
}

func (g *Grouper) keyOf(record *pipeline.Record) uint64 {
	if !isRound(record.Stretch) {
		return record.Fingerprint
	}
	// A round is withdrawn by its groups, so it shares none with another file's.
	const roundBits = 32
	return normalize.Mix(record.Fingerprint, uint64(len(g.summary.Inputs))<<roundBits|uint64(record.Stretch.Round))
}

func (g *Grouper) add(record *pipeline.Record) {
	key := g.keyOf(record)
	home := g.groupFor(record, key)
	if home == nil {
		return
	}
	g.cover(home, record)
	before := home.Count
	switch {
	case record.Level < pipeline.Keep:
		home.Count++
	case !g.isRepeat(record, key):
		g.count(home, record)
	}
	if isRound(record.Stretch) && !home.Bulk {
		g.roundOf(record.Stretch).noteShare(home, home.Count-before)
	}
}

// groupFor returns the record's group, or nil if it has added the record as a single.
func (g *Grouper) groupFor(record *pipeline.Record, key uint64) *group {
	if record.IsTest() {
		return g.groupForTest(record, key)
	}
	if slot, known := g.byKey[key]; known {
		return g.groupAt(slot)
	}
	if g.isMatching(record, key) {
		return g.groupByTemplate(record, key)
	}
	return g.create(record, key)
}

// create makes the group for a new kind, if there is room for it.
func (g *Grouper) create(record *pipeline.Record, key uint64) *group {
	level := &g.levels[record.Level]
	limit := MaxKinds
	if record.Level == pipeline.Info {
		limit += maxAlarmingKinds
	}
	if level.kinds >= limit {
		return g.bulkOf(record.Level)
	}
	alarm := g.alarmOf(record)
	isCalm := alarm < pipeline.Alarming
	if isCalm && level.kinds >= MaxKinds {
		bulk := g.bulkOf(record.Level)
		if len(g.byKey) < maxKeys {
			g.byKey[key] = bulk.slot
		}
		return bulk
	}
	level.kinds++
	if isCalm && g.mayBeSingle(record, key) {
		g.addSingle(record, alarm)
		return nil
	}
	created := g.newGroup(record.Level, record.Role)
	created.key = key
	created.Fingerprint = record.Fingerprint
	created.Alarm = alarm
	g.byKey[key] = created.slot
	g.describe(created, record)
	if round := g.roundOf(record.Stretch); round != nil {
		round.groups = append(round.groups, created)
		created.round = round
	}
	return created
}

func (g *Grouper) alarmOf(record *pipeline.Record) pipeline.Alarm {
	if g.quieted[record] {
		return pipeline.Calm
	}
	return scan.Alarm(record.Text)
}

func (g *Grouper) newGroup(level pipeline.Level, role pipeline.Role) *group {
	created := &group{Group: pipeline.Group{Level: level, Role: role}, slot: len(g.slots)}
	g.slots = append(g.slots, created)
	return created
}

func (g *Grouper) bulkOf(level pipeline.Level) *group {
	state := &g.levels[level]
	if state.bulk == nil {
		state.bulk = g.newGroup(level, pipeline.Entry)
		state.bulk.Bulk = true
	}
	return state.bulk
}

// describe copies what a report may show of a group's first record.
func (g *Grouper) describe(group *group, record *pipeline.Record) {
	// Most lines of information are never shown, so rewriting them can wait.
	group.raw = record.Level == pipeline.Info && record.Body == nil
	if group.raw {
		group.Text = strings.Clone(pipeline.Clip(record.Text, maxInfoText))
	} else {
		group.Text = g.copy(record.Text)
	}
	if record.Role == pipeline.Test || record.Role == pipeline.Parent {
		group.Text = secrets.Untag(group.Text)
	}
	group.Lane = g.copyName(record.Lane)
	group.Heading = pipeline.Quote{Text: group.Text, Line: record.Line}
	group.Tool = toolOf(record)
	if record.Body == nil {
		return
	}
	group.Scope = g.copyName(record.Scope)
	group.Note = g.copy(record.Note)
	if record.Heading.Line != 0 {
		group.Heading = pipeline.Quote{Text: g.copy(record.Heading.Text), Line: record.Heading.Line}
	}
	if record.Role == pipeline.Test {
		group.message = normalize.Message(record.Detail)
	}
	if g.options.Identify && record.Role == pipeline.Test {
		group.values = normalize.Values(record.Detail)
		group.firstNamesake = firstNamesakeOf(record)
	}
	group.Detail = g.copyDetail(record)
}

func (g *Grouper) copyDetail(record *pipeline.Record) pipeline.Detail {
	level, detail := &g.levels[record.Level], record.Detail
	if level.detailBytes < maxDetailBytes {
		if record.Level == pipeline.Fail {
			detail = withPrintedError(detail)
		}
		detail.Trim(maxDetail)
	} else {
		detail.Trim(scarceDetail)
	}
	copied := pipeline.Detail{Dropped: detail.Dropped}
	for _, quote := range detail.Quotes {
		if quote.Text != record.Text {
			quote.Text = g.options.Rewrite(quote.Text)
			copied.Quotes = append(copied.Quotes, quote)
			level.detailBytes += len(quote.Text)
		}
	}
	return copied
}

// copyName is for text that a history compares, where a mark must not vary between runs.
func (g *Grouper) copyName(text string) string { return secrets.Untag(g.copy(text)) }

func (g *Grouper) copy(text string) string { return g.options.Rewrite(pipeline.Copy(text)) }
