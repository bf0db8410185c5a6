package python

import (
	"cmp"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// collectionScope holds the files that could not be imported. Pytest never
// names those that could.
const collectionScope = "collection"

// A mention is one of the three places where pytest speaks of a failure.
type mention uint8

const (
	inProgress mention = iota
	inSection
	inSummary
	mentions
)

// A failure gathers the mentions of one failed test. The section gives its
// title and its trace, and the other two its ID.
type failure struct {
	*pipeline.Record
	key
	id string
	// guess names the test if no ID comes.
	guess   string
	summary string
	seen    [mentions]bool
}

// A key is what the mentions of a failure have in common. Tests of one name in
// several files share it, and are told apart by their order.
type key struct {
	title   string
	errored bool
}

type namesakes struct {
	failures []*failure
	next     [mentions]int
}

// A ledger holds a run's failures until its end.
type ledger struct {
	failures []*failure
	byKey    map[key]*namesakes
	// extra is set by emit, as for a pipeline.Ending.
	extra int
}

// mention returns the failure that is spoken of. Past maxHeld, it is a new one
// that the ledger does not hold.
func (l *ledger) mention(where mention, k key, line *pipeline.Line) (found *failure, held bool) {
	same := l.byKey[k]
	if same != nil && same.next[where] < len(same.failures) {
		found = same.failures[same.next[where]]
	} else {
		k.title = pipeline.Copy(k.title)
		found = &failure{Record: pipeline.NewRecord(pipeline.Test, pipeline.Fail, ""), key: k}
		if len(l.failures) >= maxHeld {
			return found, false
		}
		if same == nil {
			same = &namesakes{}
			l.byKey[k] = same
		}
		same.failures = append(same.failures, found)
		l.failures = append(l.failures, found)
	}
	same.next[where]++
	found.seen[where] = true
	found.Cover(line)
	if where == inSummary {
		found.Announce(line)
	}
	return found, true
}

// readSummary reads a failure's line of the short summary, and returns nil for any other.
func (l *ledger) readSummary(out *formats.Output, line *pipeline.Line) *failure {
	word, rest, _ := strings.Cut(line.Text, " ")
	rest = withoutTiming(rest)
	status, _ := statusWord(word)
	var label string
	if status.level != pipeline.Fail {
		label, rest = cutSubtest(line.Text)
		if rest == "" {
			return nil
		}
	}
	id, message, _ := strings.Cut(rest, " - ")
	if strings.Contains(id, "[") {
		id, message = cutParameters(rest, func(id, rest string) bool {
			return strings.HasPrefix(rest, "- ") && (strings.Count(id, "[") == strings.Count(id, "]") || l.byKey[key{titleOf(id), status.errored}] != nil)
		})
		message = strings.TrimPrefix(message, "- ")
	}
	found, held := l.mention(inSummary, key{titleOf(id) + label, status.errored}, line)
	found.id = pipeline.Copy(id + label)
	found.summary = pipeline.Copy(message)
	if label != "" {
		found.Scope = subtestScope
	}
	if !held {
		found.Cover(line)
		out.Emit(found.record())
		return &failure{Record: pipeline.NewRecord(pipeline.Test, pipeline.Fail, "")} // Further lines of its message are dropped.
	}
	return found
}

// cutSubtest reads "SUBFAILED[msg] (n=1) id" and the plugin's "[msg] (n=1) SUBFAIL id".
func cutSubtest(text string) (label, rest string) {
	at := strings.Index(text, ".py::")
	if at < 0 {
		return "", ""
	}
	at = strings.LastIndexByte(text[:at], ' ') + 1
	before, after, ok := strings.Cut(text[:at], "SUBFAIL")
	if !ok {
		return "", ""
	}
	label = strings.TrimSpace(before + strings.TrimPrefix(after, "ED"))
	if label != "" {
		label = " " + label
	}
	return label, text[at:]
}

// pair joins, in order, the traces and the IDs whose titles did not match:
// --tb=line prints none, and a plugin may print its own.
func (l *ledger) pair() {
	traces := map[bool][]*failure{}
	for _, f := range l.failures {
		if f.id == "" {
			traces[f.errored] = append(traces[f.errored], f)
		}
	}
	for _, f := range l.failures {
		if waiting := traces[f.errored]; f.id != "" && !f.seen[inSection] && len(waiting) > 0 {
			if label, ok := strings.CutPrefix(waiting[0].title, f.title+" "); ok {
				f.id = f.id + " " + label
				f.Scope = subtestScope
			}
			f.Note = waiting[0].Note
			f.seen[inSection] = true
			f.Absorb(waiting[0].Record)
			waiting[0].Record, traces[f.errored] = nil, waiting[1:]
		}
	}
}

// emit sends the failures. Totals are pytest's own, if it gave them: what is
// beyond them and was mentioned only once was printed by a test.
func (l *ledger) emit(out *formats.Output, totals *pipeline.TestCounts) {
	l.pair()
	surplus := 0
	if totals != nil {
		surplus = -totals.Failed
		for _, f := range l.failures {
			if f.Record != nil {
				surplus++
			}
		}
	}
	var records []*pipeline.Record
	byName := map[string]*pipeline.Record{}
	for _, f := range l.failures {
		if f.Record == nil {
			continue
		}
		record := f.record()
		switch first := byName[record.Text]; {
		case surplus > 0 && (f.id == "" || !f.seen[inSection] && (!f.seen[inSummary] || !strings.Contains(f.id, "::"))):
			surplus--
			if len(records) > 0 {
				records[len(records)-1].Absorb(asContext(record))
			}
		case first != nil && (first.Note != "" || record.Note != ""):
			// A test that failed, and then its teardown too. Its own failure leads.
			if first.Note != "" {
				*first, *record = *record, *first
			}
			first.Say("at "+record.Note+":", pipeline.Clue)
			first.Absorb(record)
		default:
			byName[record.Text] = record
			records = append(records, record)
		}
	}
	l.extra = countExtra(records)
	for _, record := range records {
		out.Emit(record)
	}
}

// countExtra counts the teardowns of tests that passed, and each test's subtests after the first.
func countExtra(records []*pipeline.Record) (extra int) {
	parents := map[string]bool{}
	for _, record := range records {
		parent, _, _ := strings.Cut(record.Text, " ")
		isSubtest := record.Scope == subtestScope
		if record.Note == "teardown" || isSubtest && parents[parent] {
			extra++
		}
		if isSubtest {
			parents[parent] = true
		}
	}
	return extra
}

func asContext(record *pipeline.Record) *pipeline.Record {
	for i := range record.Detail.Quotes {
		record.Detail.Quotes[i].Weight = pipeline.Context
	}
	return record
}

// record names the failure with the best that is known.
func (f *failure) record() *pipeline.Record {
	f.Text = cmp.Or(f.id, f.guess, f.title, "test session")
	if len(f.Detail.Quotes) == 0 {
		f.Say(f.summary, pipeline.Cause)
	}
	if f.errored && f.id != "" && !strings.Contains(f.id, "::") {
		f.Scope = collectionScope
	}
	if quotes := f.Detail.Quotes; len(quotes) == 1 && strings.HasPrefix(quotes[0].Text, "contains ") &&
		scan.HasSuffix(quotes[0].Text, " failed subtest", " failed subtests") {
		f.Role = pipeline.Parent
	}
	return f.Record
}

// guessID makes an ID of a title and the file in which the trace starts.
func guessID(title, file, root string) string {
	if file == "" || title == "" || title == file {
		return title
	}
	if inside, ok := strings.CutPrefix(file, root); ok && root != "" {
		file = strings.TrimLeft(inside, `/\`)
	}
	end := strings.IndexAny(title+"[", "[ ")
	return strings.ReplaceAll(file, `\`, "/") + "::" + strings.ReplaceAll(title[:end], ".", "::") + title[end:]
}
