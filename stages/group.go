package stages

import (
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/internal/secrets"
	"github.com/pith/pith/internal/terminal"
	"github.com/pith/pith/pipeline"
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
	// MaxDetail is the most lines of detail that a report shows of one group.
	MaxDetail = 40
	// Once the groups of one level hold maxDetailBytes, further ones keep only
	// scarceDetail lines.
	maxDetailBytes = 2 << 20
	scarceDetail   = 2
	// maxPlaces are listed of a diagnostic that is repeated.
	maxPlaces = 40
	// maxDiagnostics bounds the memory for noticing one that is printed twice.
	maxDiagnostics = 500_000
)

// GroupOptions tune [Group].
type GroupOptions struct {
	// Budget is the size of the report, which bounds the lines kept for it.
	Budget int
	// EndLines is the least number of first and last lines to keep.
	EndLines int
	// Stamps keeps the timestamps of the first, last and kept lines.
	Stamps bool
	// NoRedact leaves secrets unmasked.
	NoRedact bool
	// Roll keeps what history needs to know about tests that did not fail.
	Roll bool
	// Exit, if set, is asked how the command ended once its output has.
	Exit func() *pipeline.Exit
	// Index, if set, is told which bytes belong to which slot of Summary.Slots.
	Index func(slot int, span pipeline.Span)
	// Progress, if set, is called after each batch.
	Progress func(Progress)
}

// Group returns the stage that folds records with one fingerprint into one
// group, and emits a summary at the end. It copies and masks what a report may
// show, and releases each batch.
func Group(g *pipeline.Graph, options GroupOptions) *pipeline.Stage[*pipeline.Batch, *pipeline.Summary] {
	grouper := &grouper{
		options: options,
		mask: func(text string) string {
			// A format may have decoded the text from JSON or XML, escapes and all.
			text = terminal.Plain(text)
			if options.NoRedact {
				return text
			}
			return secrets.Mask(text)
		},
		byKey:   map[uint64]int{},
		printed: newPrinted(),
		rounds:  map[*pipeline.Stretch]*round{},
	}
	grouper.scene = newScene(options, grouper.mask)
	grouper.roll = newRoll(options.Roll)
	return pipeline.Sequence(g, "group", grouper)
}

type grouper struct {
	options GroupOptions
	mask    func(string) string
	summary pipeline.Summary
	scene   *scene
	roll    *roll

	// byKey holds the slot of each kind.
	byKey map[uint64]int
	// slots are the groups in the order in which they were made, or nil for singles.
	slots   []*group
	singles singles
	// bulk holds, for each level, the records that have no group of their own.
	bulk                      [pipeline.Levels]*group
	kinds, detailBytes, filed [pipeline.Levels]int
	varied                    int
	printed                   printed
	rounds                    map[*pipeline.Stretch]*round

	// troubled are the first spans of failures and errors, other than wrap-ups.
	troubled     []pipeline.Span
	coveredBytes int64
	coveredLines int
	progress     Progress
	// lastTest is the line of the last thing that a test runner said.
	lastTest int
}

// A group is a pipeline.Group while it grows.
type group struct {
	pipeline.Group
	slot int
	key  uint64
	// fingerprint is the records'; key may add a scope or a round to it.
	fingerprint uint64
	// message is a hash of why a test failed.
	message uint64
	variety *variety
	// files are those of a diagnostic's places, each with the first place in it.
	files map[string]pipeline.Place
	// unmasked says that Text and Heading still need masking.
	unmasked bool
	// mergedInto is set once the group has become part of another.
	mergedInto *group
}

func (g *grouper) Step(batch *pipeline.Batch, _ func(*pipeline.Summary)) error {
	for i := range batch.Records {
		record := &batch.Records[i]
		if record.Body != nil && (record.Event != pipeline.NoEvent || record.Ending != nil || record.Outline != nil) {
			g.state(record)
		} else {
			g.add(record)
		}
	}
	g.scene.add(batch)
	if g.options.Progress != nil {
		g.progress.Bytes = g.scene.bytes
		g.progress.Lines = g.scene.lines
		g.options.Progress(g.progress)
	}
	return nil
}

func (g *grouper) add(record *pipeline.Record) {
	key := record.Fingerprint
	if record.Stretch != nil && record.Stretch.Round > 0 {
		key = mix(key, uint64(record.Stretch.Round))
	}
	var home *group
	if record.Role == pipeline.Test || record.Role == pipeline.Parent {
		home = g.testGroup(record, key)
	} else if slot, known := g.byKey[key]; known {
		home = g.groupAt(slot)
	} else if home = g.create(record, key); home == nil {
		return
	}
	g.cover(home, record)
	if record.Level < pipeline.Keep {
		home.Count++
	} else if !g.isRepeat(record, key) {
		g.count(home, record)
	}
}

func (g *grouper) testGroup(record *pipeline.Record, key uint64) *group {
	var counts pipeline.TestCounts
	counts.Count(record.Level)
	g.countTests(record.Stretch, counts)
	g.lastTest = max(g.lastTest, record.Line)
	if record.Level != pipeline.Fail || record.Role == pipeline.Parent {
		g.roll.add(record)
	}
	if record.Level < pipeline.Fail {
		return g.bulkOf(record.Level)
	}
	key = mix(key, g.roll.scopeKey(record)+uint64(record.Role))
	if slot, known := g.byKey[key]; known {
		return g.groupAt(slot)
	}
	home := g.create(record, key)
	g.roll.await(record, home)
	return home
}

func (g *grouper) countTests(stretch *pipeline.Stretch, counts pipeline.TestCounts) {
	g.summary.Counts.Add(counts)
	g.progress.Failed += counts.Failed
	if round := g.roundOf(stretch); round != nil {
		round.tests.Add(counts)
	}
}

// create makes the group for a new kind, if there is room for it. It returns nil
// if it has added the record as a single.
func (g *grouper) create(record *pipeline.Record, key uint64) *group {
	kinds := g.kinds[record.Level]
	if kinds >= MaxKinds+maxAlarmingKinds || kinds >= MaxKinds && record.Level != pipeline.Info {
		return g.bulkOf(record.Level)
	}
	alarm := scan.Alarm(record.Text)
	if kinds >= MaxKinds && alarm < pipeline.Alarming {
		if len(g.byKey) < maxKeys {
			g.byKey[key] = g.bulkOf(record.Level).slot
		}
		return g.bulkOf(record.Level)
	}
	g.kinds[record.Level]++
	if alarm < pipeline.Alarming && g.mayBeSingle(record, key) {
		g.addSingle(record)
		return nil
	}
	created := g.newGroup(record.Level, record.Role)
	created.key = key
	created.fingerprint = record.Fingerprint
	created.Alarm = alarm
	g.byKey[key] = created.slot
	g.describe(created, record)
	if round := g.roundOf(record.Stretch); round != nil {
		round.groups = append(round.groups, created)
	}
	return created
}

func (g *grouper) newGroup(level pipeline.Level, role pipeline.Role) *group {
	created := &group{Group: pipeline.Group{Level: level, Role: role}, slot: len(g.slots)}
	g.slots = append(g.slots, created)
	return created
}

func (g *grouper) bulkOf(level pipeline.Level) *group {
	if g.bulk[level] == nil {
		g.bulk[level] = g.newGroup(level, pipeline.Entry)
		g.bulk[level].Bulk = true
	}
	return g.bulk[level]
}

// describe copies what a report may show of a group's first record.
func (g *grouper) describe(group *group, record *pipeline.Record) {
	// Most lines of information are never shown, so masking them can wait.
	group.unmasked = record.Level == pipeline.Info && record.Body == nil
	if group.unmasked {
		group.Text = strings.Clone(pipeline.Clip(record.Text, maxInfoText))
	} else {
		group.Text = g.copy(record.Text)
	}
	group.Lane = g.mask(record.Lane)
	group.Heading = pipeline.Quote{Text: group.Text, Line: record.Line}
	if record.Stretch != nil {
		group.Tool = record.Stretch.Tool
	}
	if record.Body == nil {
		return
	}
	group.Scope = g.copy(record.Scope)
	group.Note = g.copy(record.Note)
	if record.Heading.Line != 0 {
		group.Heading = pipeline.Quote{Text: g.copy(record.Heading.Text), Line: record.Heading.Line}
	}
	detail := record.Detail
	if g.options.Roll && record.Role == pipeline.Test {
		group.message = messageOf(detail)
	}
	if g.detailBytes[record.Level] < maxDetailBytes {
		detail.Trim(MaxDetail)
	} else {
		detail.Trim(scarceDetail)
	}
	group.Detail.Dropped = detail.Dropped
	for _, quote := range detail.Quotes {
		if quote.Text != record.Text {
			quote.Text = g.mask(quote.Text)
			group.Detail.Quotes = append(group.Detail.Quotes, quote)
			g.detailBytes[record.Level] += len(quote.Text)
		}
	}
}

func (g *grouper) copy(text string) string { return g.mask(pipeline.Copy(text)) }
