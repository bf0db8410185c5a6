package store

import (
	"context"
	"errors"
	"os"

	"github.com/gofrs/flock"
)

// keptOutputFiles leaves a full file beside the one that has just been started.
const keptOutputFiles = 2

// A LiveWriter keeps the newest part of a running command's output where other
// processes can read it. It syncs nothing, as it has only to survive a killed process.
type LiveWriter struct {
	disk     *Disk
	run      LiveRun
	lock     *flock.Flock
	fileSize int64

	// starts are the offsets of the output files, of which file is the last. It ends at end.
	starts []int64
	file   *os.File
	end    int64
}

// StartLive announces a run, and makes room by pruning those that are over.
func (s *Store) StartLive(ctx context.Context, run LiveRun) (*LiveWriter, error) {
	run.Version = Version
	run.ID = newLiveID()
	if err := os.MkdirAll(s.disk.path(liveFolder), ownerOnlyDir); err != nil {
		return nil, err
	}
	w := &LiveWriter{disk: s.disk, run: run, fileSize: s.quota.perLiveFile()}
	w.lock = flock.New(s.disk.path(liveName(run.ID, lockSuffix)), flock.SetPermissions(ownerOnlyFile))
	err := w.lock.Lock()
	if err == nil {
		err = replaceLive(s.disk, liveName(run.ID, runSuffix), run)
	}
	if err != nil {
		w.Remove()
		return nil, err
	}
	_ = s.disk.pruneLive(ctx, originalLife) // Housekeeping: `pith prune` says what is in its way.
	return w, nil
}

// ID names the run.
func (w *LiveWriter) ID() string { return w.run.ID }

// Append adds output that starts at an offset. If that leaves a gap, what came before is dropped.
func (w *LiveWriter) Append(offset int64, data []byte) error {
	if offset != w.end {
		w.dropOutput(0)
		w.end = offset
	}
	for len(data) > 0 {
		if w.room() == 0 {
			if err := w.startFile(); err != nil {
				return err
			}
		}
		n, err := w.file.Write(data[:min(int64(len(data)), w.room())])
		if err != nil {
			return err
		}
		w.end += int64(n)
		data = data[n:]
	}
	return nil
}

func (w *LiveWriter) room() int64 {
	if w.file == nil {
		return 0
	}
	return w.starts[len(w.starts)-1] + w.fileSize - w.end
}

func (w *LiveWriter) startFile() (err error) {
	w.dropOutput(keptOutputFiles - 1)
	w.starts = append(w.starts, w.end)
	w.file, err = os.OpenFile(w.disk.path(outputName(w.run.ID, w.end)), os.O_WRONLY|os.O_CREATE|os.O_EXCL, ownerOnlyFile)
	return err
}

// dropOutput closes the last output file, and removes all but so many.
func (w *LiveWriter) dropOutput(keep int) {
	if w.file != nil {
		_ = w.file.Close()
		w.file = nil
	}
	for len(w.starts) > keep {
		_ = os.Remove(w.disk.path(outputName(w.run.ID, w.starts[0]))) // What stays is pruned later.
		w.starts = w.starts[1:]
	}
}

// End replaces the output by a note of how the run ended.
func (w *LiveWriter) End(end LiveEnd) {
	run := LiveRun{Version: Version, Command: w.run.Command, Key: w.run.Key, Root: w.run.Root, Started: w.run.Started, End: &end}
	if err := replaceLive(w.disk, liveName(w.run.ID, runSuffix), run); err != nil {
		w.Remove() // Or the run would read as killed.
		return
	}
	w.release()
}

// Abandon leaves the output behind, as a killed process would.
func (w *LiveWriter) Abandon() {
	w.dropOutput(keptOutputFiles)
	_ = w.lock.Unlock()
}

// Remove leaves nothing of the run.
func (w *LiveWriter) Remove() {
	_ = os.Remove(w.disk.path(liveName(w.run.ID, runSuffix)))
	w.release()
}

func (w *LiveWriter) release() {
	w.dropOutput(0)
	_ = errors.Join(w.lock.Unlock(), os.Remove(w.lock.Path()), os.Remove(w.disk.path(liveName(w.run.ID, cursorSuffix))))
}
