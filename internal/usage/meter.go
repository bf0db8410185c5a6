// Package usage keeps the ledger of the reports and expansions that reach a reader,
// and sums it up for `pith stats`. The doors record; the library does not.
package usage

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"strings"
	"time"

	"github.com/pith/pith"
	"github.com/pith/pith/internal/expand"
	"github.com/pith/pith/internal/project"
	"github.com/pith/pith/internal/store"
	"github.com/pith/pith/internal/words"
	"github.com/pith/pith/stages"
)

// maxCommand is enough bytes to tell commands apart, and fits a row of the table.
const maxCommand = 100

// A Meter records what one call gives its reader. Trouble with the ledger is never the caller's.
type Meter struct {
	// Options name the store, and say whether to use it.
	Options pith.Options
	// Agent names the reader, if the door knows it.
	Agent string
	// Command is what was run, in Dir. For input that was only read, File is its name, if it has one.
	Command, Dir, File string
}

// Report records a report for which the reader was given text.
func (m Meter) Report(ctx context.Context, report *pith.Report, text string) {
	if m.Options.View == pith.ViewHTML {
		return // A page is for a browser, and neither saves nor costs a reader's context.
	}
	failed := report.Failed()
	if report.Exit != nil {
		failed = report.Exit.Code != 0
	}
	original := output{bytes: report.Bytes, lines: int64(report.Lines), failed: failed}
	limit := limitOf(m.Agent)
	here := project.Find(m.Dir)
	m.record(ctx, here, entry{
		worktree: worktreeOf(here), kind: reportKind, id: report.Ref, command: m.shorten(m.name(report)),
		printed: report.Bytes, baseline: limit.shown(original), cost: min(int64(len(text)), limit.bytes),
	})
}

// Peek records a peek as a cost alone, since the command's own report counts its output.
func (m Meter) Peek(ctx context.Context, report *pith.PeekReport, text string) {
	here := project.Find(m.Dir)
	e := entry{kind: reportKind, command: m.shorten("peek: " + report.Run.Command), cost: int64(len(text))}
	if report.Run.State != pith.Ended && report.Ref != "" { // An ended one only repeats the reference of the command's report.
		e.id = report.Ref
		e.worktree = worktreeOf(here)
	}
	m.record(ctx, here, e)
}

// Expansion records that the reader was given so many bytes for a reference.
func (m Meter) Expansion(ctx context.Context, ref string, size int64) {
	reference, _ := expand.Parse(ref) // Without an ID it is charged to no command.
	m.record(ctx, project.Find(m.Dir), entry{kind: expansionKind, id: reference.ID, cost: size})
}

func (m Meter) record(ctx context.Context, here project.Project, e entry) {
	if m.Options.NoStore && e.worktree == "" {
		return
	}
	place, err := store.At(ctx, m.Options.Store)
	if err != nil {
		return
	}
	e.time = time.Now().UnixMicro()
	e.project = projectOf(here)
	if m.Options.NoStore {
		if !place.HasLedger() {
			return
		}
		e = entry{kind: unstoredKind, time: e.time, worktree: e.worktree}
	}
	_ = place.AppendToLedger(e.encode())
}

func projectOf(here project.Project) string { return checksum(here.Name) }

// name returns the command, or what is known of an input that came without one.
func (m Meter) name(report *pith.Report) string {
	if m.Command != "" {
		return m.Command
	}
	var formats []string
	for _, tool := range report.Tools {
		formats = append(formats, tool.Name)
	}
	return words.Join(": ", "reduce", cmp.Or(m.Options.Key, m.File, strings.Join(formats, ", ")))
}

// shorten masks before it cuts, since half a secret is not recognised.
func (m Meter) shorten(command string) string {
	masking := stages.GroupOptions{Masker: stages.NewMasker(os.Environ()), Rewrite: m.Options.Rewrite}
	command = oneLine(masking.ShownName(command))
	if len(command) <= maxCommand {
		return command
	}
	return strings.ToValidUTF8(command[:maxCommand], "") + "…"
}

// A Gauge is written a copy of an expansion that goes through the reader's shell, which shows only so much.
type Gauge struct {
	limit      limit
	written    output
	record     func(size int64)
	isRecorded bool
}

// Gauge returns the gauge for an expansion of ref.
func (m Meter) Gauge(ctx context.Context, ref string) *Gauge {
	return &Gauge{limit: limitOf(m.Agent), record: func(size int64) { m.Expansion(ctx, ref, size) }}
}

// Write records as soon as the limit is passed, since a pipe that is closed early ends the process.
func (g *Gauge) Write(data []byte) (int, error) {
	g.written.bytes += int64(len(data))
	g.written.lines += int64(bytes.Count(data, []byte("\n")))
	if g.written.bytes > g.limit.bytes {
		g.Finish(nil)
	}
	return len(data), nil
}

// Finish records the expansion, unless it failed before its first byte.
func (g *Gauge) Finish(failure error) {
	if g.isRecorded || failure != nil && g.written.bytes == 0 {
		return
	}
	g.isRecorded = true
	g.record(g.limit.shown(g.written))
}
