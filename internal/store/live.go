package store

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/pith/pith/internal/secrets"
	"github.com/pith/pith/pipeline"
)

// The files of a live copy are named by its ID and one of these suffixes.
const (
	liveFolder   = "live"
	runSuffix    = ".run"
	lockSuffix   = ".lock"
	cursorSuffix = ".peeked"
	// outputSuffix follows the offset at which the file starts.
	outputSuffix = ".out"
	liveIDSize   = 8
)

// What is kept of the runs that are over.
const (
	maxKilledRuns = 5
	maxPastRuns   = 50
)

// A LiveRun describes a command that has, or had, a live copy of its output.
type LiveRun struct {
	Version int    `json:"version"`
	ID      string `json:"-"`
	// Command and Key are masked.
	Command string          `json:"command"`
	Key     string          `json:"key,omitempty"`
	Root    string          `json:"root"`
	Started time.Time       `json:"started"`
	Secrets secrets.Digests `json:"secrets,omitzero"`
	// End is nil while the command runs, and if pith was killed.
	End *LiveEnd `json:"end,omitempty"`
	// IsRunning says that pith is still reading the command's output.
	IsRunning bool `json:"-"`
}

// A LiveEnd is how a run ended.
type LiveEnd struct {
	Time time.Time     `json:"time"`
	Exit pipeline.Exit `json:"exit"`
	Ref  string        `json:"ref,omitempty"`
}

// A Cursor is how far a run's output has been peeked at. Offsets count from the output's start.
type Cursor struct {
	Seen int64 `json:"seen"`
	// Resume is where the line or the test starts that was unfinished at Seen.
	Resume int64 `json:"resume"`
	// Runner is the format of a test run that was under way, which can be read from RunnerStart.
	Runner      string `json:"runner,omitempty"`
	RunnerStart int64  `json:"runner_start,omitempty"`
	// Failed says that a peek has shown a failure.
	Failed bool `json:"failed,omitempty"`
}

func newLiveID() string { return strings.ToLower(rand.Text()[:liveIDSize]) }

func liveName(id, suffix string) string { return liveFolder + "/" + id + suffix }

func outputName(id string, offset int64) string {
	return liveName(id, fmt.Sprintf(".%019d%s", offset, outputSuffix))
}

// liveFiles lists the files of the live copies by ID, with output files in their order.
func (d *Disk) liveFiles(ctx context.Context) (map[string][]Entry, error) {
	entries, err := d.List(ctx, liveFolder)
	files := map[string][]Entry{}
	for _, entry := range entries {
		id, _, _ := strings.Cut(path.Base(entry.Name), ".")
		isOurs := slices.Contains([]string{runSuffix, lockSuffix, cursorSuffix, outputSuffix}, path.Ext(entry.Name))
		if isOurs && len(id) == liveIDSize || isSpoolName(entry.Name) {
			files[id] = append(files[id], entry)
		}
	}
	return files, err
}

func isOutput(entry Entry) bool { return path.Ext(entry.Name) == outputSuffix }

// isRunning tries the lock that a run holds. It shares the lock, so that two peeks do not take each other for the run.
func (d *Disk) isRunning(id string) bool {
	lock := flock.New(d.path(liveName(id, lockSuffix)), flock.SetFlag(os.O_RDONLY))
	defer func() { _ = lock.Unlock() }()
	isFree, err := lock.TryRLock()
	return !isFree && !errors.Is(err, fs.ErrNotExist)
}

// replaceLive replaces a small file as one step. It is not synced, since it need not outlive the machine.
func replaceLive[T LiveRun | Cursor](d *Disk, name string, content T) error {
	spool, err := d.spool(liveFolder)
	if err != nil {
		return err
	}
	defer discard(spool)
	if err := json.NewEncoder(spool).Encode(content); err != nil {
		return err
	}
	return d.install(name, spool)
}

// LiveRuns returns the runs that can be peeked at, the latest first.
func (s *Store) LiveRuns(ctx context.Context) ([]LiveRun, error) {
	entries, err := s.local().List(ctx, liveFolder)
	var runs []LiveRun
	for _, entry := range entries {
		id, isRun := strings.CutSuffix(path.Base(entry.Name), runSuffix)
		if !isRun {
			continue
		}
		// One that is damaged, newer or just pruned is no reason to hide the others.
		if run, err := s.LiveRun(id); err == nil {
			runs = append(runs, run)
		}
	}
	slices.SortFunc(runs, func(a, b LiveRun) int { return b.Started.Compare(a.Started) })
	return runs, err
}

// LiveRun returns the present state of a run.
func (s *Store) LiveRun(id string) (LiveRun, error) {
	name := liveName(id, runSuffix)
	disk := s.newest(name)
	// The lock comes first: a run writes its end before it lets go.
	isLocked := disk.isRunning(id)
	data, err := os.ReadFile(disk.path(name))
	if err != nil {
		return LiveRun{}, notFound(err)
	}
	run := LiveRun{ID: id}
	if err := json.Unmarshal(data, &run); err != nil {
		return run, ErrDamaged
	}
	if run.Version > Version {
		return run, ErrNewer
	}
	run.IsRunning = isLocked && run.End == nil
	return run, nil
}

// A LiveOutput is the newest part of a run's output.
type LiveOutput struct {
	Text string
	// Start is how many bytes came before it, and have been dropped.
	Start int64
}

// LiveOutput returns what is kept of a run's output.
func (s *Store) LiveOutput(ctx context.Context, id string) (output LiveOutput, err error) {
	disk := s.newest(liveName(id, runSuffix))
	files, err := disk.liveFiles(ctx)
	if err != nil {
		return output, err
	}
	for _, file := range files[id] {
		digits := strings.TrimPrefix(strings.TrimSuffix(file.Name, outputSuffix), liveName(id, "."))
		start, err := strconv.ParseInt(digits, 10, 64)
		if err != nil {
			continue
		}
		data, err := os.ReadFile(disk.path(file.Name))
		if errors.Is(err, fs.ErrNotExist) {
			// The run has dropped it since the listing, and has newer output or has ended.
			return s.LiveOutput(ctx, id)
		}
		if err != nil {
			return output, err
		}
		if start != output.Start+int64(len(output.Text)) {
			output = LiveOutput{Start: start}
		}
		output.Text += string(data)
	}
	return output, nil
}

// Cursor returns where the last peek at a run left off.
func (s *Store) Cursor(id string) (cursor Cursor) {
	name := liveName(id, cursorSuffix)
	data, _ := os.ReadFile(s.newest(name).path(name)) // Before the first peek there is none.
	if err := json.Unmarshal(data, &cursor); err != nil {
		return Cursor{}
	}
	return cursor
}

// SetCursor records a peek.
func (s *Store) SetCursor(id string, cursor Cursor) error {
	return replaceLive(s.disk, liveName(id, cursorSuffix), cursor)
}

// pruneLive removes the files of the runs that are over, if they are too old or too many.
func (d *Disk) pruneLive(ctx context.Context, older time.Duration) error {
	files, err := d.liveFiles(ctx)
	var latest []Entry
	for id, entries := range files {
		sortOldestFirst(entries)
		latest = append(latest, Entry{Name: id, Modified: entries[len(entries)-1].Modified})
	}
	sortOldestFirst(latest)
	var past, killed int
	for _, run := range slices.Backward(latest) {
		if d.isRunning(run.Name) {
			continue
		}
		past++
		hasOutput := slices.ContainsFunc(files[run.Name], isOutput)
		if hasOutput {
			killed++
		}
		isSurplus := past > maxPastRuns || hasOutput && killed > maxKilledRuns
		if !isSurplus && age(run) < older {
			continue
		}
		for _, file := range files[run.Name] {
			err = errors.Join(err, d.Remove(ctx, file.Name))
		}
	}
	return err
}
