package usage

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/pith/pith/internal/project"
	"github.com/pith/pith/internal/store"
	"github.com/pith/pith/sinks"
)

// unknownCommand is charged with the expansions of reports that the ledger does not hold.
const unknownCommand = "(unrecorded reports)"

// A Filter picks reports. Their expansions go with them, whenever and wherever those were made.
type Filter struct {
	Since time.Time
	// Here keeps only those of the current directory's project.
	Here bool
}

// Totals are the sums for some reports. docs/reference.md describes them.
type Totals struct {
	Reports         int   `json:"reports"`
	ExpandedReports int   `json:"expanded_reports"`
	Expansions      int   `json:"expansions"`
	OutputBytes     int64 `json:"output_bytes"`
	BaselineBytes   int64 `json:"baseline_bytes"`
	ReportBytes     int64 `json:"report_bytes"`
	ExpansionBytes  int64 `json:"expansion_bytes"`
	SavedBytes      int64 `json:"saved_bytes"`
	SavedTokens     int   `json:"saved_tokens_estimate"`
}

// A Command is the totals of one command.
type Command struct {
	Name string `json:"command"`
	Totals
}

// Stats say what pith saved.
type Stats struct {
	SchemaVersion int `json:"schema_version"`
	// Since is the time of the first entry that counts.
	Since time.Time `json:"since,omitzero"`
	Total Totals    `json:"total"`
	// Commands has the one that saved most first.
	Commands []*Command `json:"commands"`
	// SkippedLines counts the ledger's damaged lines, and Warning names its files that cannot be read.
	SkippedLines int    `json:"skipped_lines"`
	Warning      string `json:"warning,omitempty"`
}

// Read sums up the ledger of the store at a location.
func Read(ctx context.Context, location string, filter Filter) (*Stats, error) {
	place, err := store.At(ctx, location)
	if err != nil {
		return nil, err
	}
	ledger, faults := place.ReadLedger()
	entries, skipped := parseLedger(string(ledger))
	here := projectOf(project.Find(""))
	stats := sum(entries, func(e entry) bool {
		isRecent := !time.UnixMicro(e.time).Before(filter.Since)
		return isRecent && (!filter.Here || e.project == here)
	})
	stats.SkippedLines = skipped
	if faults != nil {
		stats.Warning = "some of the ledger cannot be read: " + faults.Error()
	}
	return stats, nil
}

// An account is a report, which the expansions of its original are charged to.
type account struct {
	entry
	isExpanded bool
}

func sum(entries []entry, counts func(entry) bool) *Stats {
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.time, b.time) })
	stats := &Stats{SchemaVersion: 1, Commands: []*Command{}}
	commands := map[string]*Command{}
	latest := map[string]*account{}
	for _, e := range entries {
		owner := latest[e.id]
		switch {
		case e.kind == unstoredKind:
			continue
		case e.kind == reportKind:
			owner = &account{entry: e}
			latest[e.id] = owner
		case owner == nil || e.id == "":
			owner = &account{entry: entry{time: e.time, project: e.project, command: unknownCommand}, isExpanded: true}
		}
		if !counts(owner.entry) {
			continue
		}
		if len(commands) == 0 {
			stats.Since = time.UnixMicro(e.time).Truncate(time.Second)
		}
		if commands[owner.command] == nil {
			commands[owner.command] = &Command{Name: owner.command}
			stats.Commands = append(stats.Commands, commands[owner.command])
		}
		stats.Total.add(e, owner)
		commands[owner.command].add(e, owner)
		owner.isExpanded = e.kind == expansionKind
	}
	slices.SortStableFunc(stats.Commands, func(a, b *Command) int { return cmp.Compare(b.SavedBytes, a.SavedBytes) })
	return stats
}

func (t *Totals) add(e entry, owner *account) {
	if e.kind == reportKind {
		t.Reports++
		t.OutputBytes += e.printed
		t.BaselineBytes += e.baseline
		t.ReportBytes += e.cost
	} else {
		t.Expansions++
		t.ExpansionBytes += e.cost
		if !owner.isExpanded {
			t.ExpandedReports++
		}
	}
	t.SavedBytes = t.BaselineBytes - t.ReportBytes - t.ExpansionBytes
	t.SavedTokens = sinks.Tokens(t.SavedBytes)
	if t.SavedBytes < 0 {
		t.SavedTokens = -sinks.Tokens(-t.SavedBytes)
	}
}
