package store

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"

	"github.com/gofrs/flock"
)

const (
	ledgerFolder   = "usage"
	currentLedger  = ledgerFolder + "/current.tsv"
	previousLedger = ledgerFolder + "/previous.tsv"
	// ledgerSize is where a new file is begun. It holds some 10,000 lines.
	ledgerSize = 1_000_000
	// maxLedgerSize bounds a file that cannot be renamed, as on Windows while others have it open.
	maxLedgerSize = ledgerSize + ledgerSize/10
)

var errLedgerFull = errors.New("the ledger is full")

// AppendToLedger adds a line to this machine's record of what pith saved. It waits
// for neither a lock nor the disk: one appending write is whole among those of other processes.
func (s *Store) AppendToLedger(line []byte) error {
	err := s.disk.appendToLedger(line)
	if err == nil || !s.isInCache {
		return err
	}
	if err := makePrivate(privateFolder()); err != nil {
		return err
	}
	return fallbackFor(s.disk).appendToLedger(line)
}

// HasLedger reports whether anything has been recorded, in or out of a sandbox.
func (s *Store) HasLedger() bool {
	_, err := os.Stat(s.newest(ledgerFolder).path(ledgerFolder))
	return err == nil
}

func (d *Disk) appendToLedger(line []byte) error {
	const appending = os.O_WRONLY | os.O_APPEND | os.O_CREATE
	file, size, err := openPlain(d.path(currentLedger), appending)
	if errors.Is(err, fs.ErrNotExist) {
		_ = os.MkdirAll(d.path(ledgerFolder), ownerOnlyDir) // The second try tells.
		file, size, err = openPlain(d.path(currentLedger), appending)
	}
	if err != nil {
		return err
	}
	err = errLedgerFull
	if size < maxLedgerSize {
		_, err = file.Write(line)
	}
	err = errors.Join(err, file.Close())
	if size >= ledgerSize {
		d.rotateLedger()
	}
	return err
}

// rotateLedger makes a full file the previous one. If it cannot, the next run tries.
func (d *Disk) rotateLedger() {
	lock := flock.New(d.path(ledgerFolder+"/pith.lock"), flock.SetPermissions(ownerOnlyFile))
	isHeld, _ := lock.TryLock()
	if !isHeld {
		return
	}
	defer func() { _ = lock.Unlock() }()
	// Another run may have begun a new file since.
	if info, err := os.Stat(d.path(currentLedger)); err == nil && info.Size() >= ledgerSize {
		_ = os.Rename(d.path(currentLedger), d.path(previousLedger))
	}
}

// openPlain refuses a FIFO or a device, which could keep a run waiting.
func openPlain(path string, flag int) (file *os.File, size int64, err error) {
	file, err = os.OpenFile(path, flag|syscall.O_NONBLOCK, ownerOnlyFile)
	if err != nil {
		return nil, 0, err
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = errors.New(path + " is not a plain file")
	}
	if err != nil {
		return nil, 0, errors.Join(err, file.Close())
	}
	return file, info.Size(), nil
}

// ReadLedger returns the lines of the ledger, in and out of a sandbox, and what kept any file from being read.
func (s *Store) ReadLedger() (lines []byte, faults error) {
	for _, disk := range []*Disk{s.disk, s.other} {
		if disk == nil {
			continue
		}
		for _, name := range []string{previousLedger, currentLedger} {
			data, err := readLedgerFile(disk.path(name))
			lines = append(append(lines, data...), '\n')
			faults = errors.Join(faults, err)
		}
	}
	return lines, faults
}

func readLedgerFile(path string) ([]byte, error) {
	file, _, err := openPlain(path, os.O_RDONLY)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, maxLedgerSize))
}

// ledgerFiles lists the ledger of a directory. A bucket has none, and one in trouble counts as empty.
func ledgerFiles(ctx context.Context, backend Backend) (files []Entry) {
	disk, isLocal := backend.(*Disk)
	if !isLocal {
		return nil
	}
	entries, _ := disk.List(ctx, ledgerFolder)
	for _, entry := range entries {
		if isLedgerName(entry.Name) {
			files = append(files, entry)
		}
	}
	return files
}

func isLedgerName(name string) bool { return name == currentLedger || name == previousLedger }
