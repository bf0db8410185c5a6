package pith

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/pith/pith/internal/input"
	"github.com/pith/pith/internal/store"
	"github.com/pith/pith/pipeline"
)

// A storage is a job's side of the store. Reading it reads the input as text,
// and sends the original down the store's branch on the way.
type storage struct {
	job *job
	// store is nil if none is needed or there is no place for one, and writer
	// is nil if the original is not kept.
	store  *store.Store
	writer *store.Writer

	// source is the unpacker, except for a command's output, which is stored as it came.
	source   io.Reader
	unpacker input.Unpacker
	original io.Writer
	text     input.Reader
	size     int64
	binary   bool

	// committing is done once ref is final. It is empty if the original is not stored.
	committing sync.WaitGroup
	ref        string
}

func (j *job) openStorage(ctx context.Context, source io.Reader) *storage {
	s := &storage{job: j, source: source, original: io.Discard, text: input.Reader{Decoded: io.Discard, Encoding: j.encoding, Warn: j.notice}}
	if !j.ownsCommand {
		s.unpacker = input.Unpacker{Source: source, Files: j.files, Encoding: j.encoding, MaxUnpacked: j.MaxUnpacked, Warn: j.notice}
		s.source = &s.unpacker
	}
	s.text.Source = readerFunc(s.readOriginal)
	if !j.usesStore() {
		return s
	}
	var err error
	s.store, err = j.openStore(ctx)
	if err != nil {
		j.notice(err.Error())
	} else if !j.NoStore {
		s.writer = s.store.Create(ctx)
		s.original = s.writer.Input()
		s.text.Decoded = s.writer.Text()
	}
	return s
}

// openStore returns the same store at each call, since opening one writes a file to test it.
func (j *job) openStore(ctx context.Context) (*store.Store, error) {
	if j.store == nil && j.storeErr == nil {
		j.store, j.storeErr = store.ForWriting(store.OneWait(ctx), j.Store)
	}
	return j.store, j.storeErr
}

func (j *job) usesStore() bool { return !j.NoStore || j.Key != "" }

func (j *job) checkStore() error {
	err := store.Check(j.Store)
	// $PITH_STORE may name a bucket for the sake of other programs.
	if errors.Is(err, store.ErrNoS3) && !j.usesStore() {
		return nil
	}
	return err
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(buffer []byte) (int, error) { return f(buffer) }

func (s *storage) readOriginal(buffer []byte) (int, error) {
	n, err := s.source.Read(buffer)
	s.size += int64(n)
	_, _ = s.original.Write(buffer[:n]) // The store reports its trouble at the commit.
	if errors.Is(err, io.EOF) && s.writer != nil {
		s.writer.EndInput()
	}
	return n, err
}

func (s *storage) Read(buffer []byte) (int, error) {
	if !s.job.ownsCommand && s.unpacker.IsJoined() {
		return s.readOriginal(buffer) // Each file has been decoded by itself.
	}
	n, err := s.text.Read(buffer)
	s.binary = errors.Is(err, input.ErrBinary) && s.job.ownsCommand
	if s.binary {
		_, err = io.Copy(io.Discard, s.text.Source)
		if err == nil {
			err = io.EOF
		}
	}
	return n, err
}

func (s *storage) index() func(int, pipeline.Span) {
	if s.writer == nil {
		return nil
	}
	return s.writer.Note
}

// startCommit stores the original in the background, while the report is ranked.
func (s *storage) startCommit(ctx context.Context, summary *pipeline.Summary) {
	if s.writer == nil {
		return
	}
	manifest := store.ManifestOf(summary)
	s.committing.Go(func() { s.ref = s.commit(ctx, manifest) })
}

// awaitCommit gives the summary its ID, and the notices so far.
func (s *storage) awaitCommit(summary *pipeline.Summary) {
	s.committing.Wait()
	summary.Ref = s.ref
	summary.Notices = append(summary.Notices, s.job.takeNotices()...)
}

// commit stores the original and returns its ID, or "" if it is not stored.
func (s *storage) commit(ctx context.Context, manifest store.Manifest) string {
	id, err := s.writer.Commit(ctx, manifest)
	if err != nil {
		s.job.notice(fmt.Sprintf("the original was not stored, so the report has no references: %v", err))
		return ""
	}
	if cut := s.writer.Cut(); cut != nil {
		s.job.notice(cut.Error())
	}
	if s.job.ShareOriginals {
		if err := s.store.Share(ctx, id); err != nil {
			s.job.notice(fmt.Sprintf("the original was not shared, so its references work only on this machine: %v", err))
		}
	}
	return id
}

func (s *storage) close(ctx context.Context) {
	s.unpacker.Close()
	s.committing.Wait()
	if s.writer != nil {
		s.writer.Abort()
	}
	if s.ref != "" {
		_ = s.store.Tidy(ctx) // Housekeeping: `pith prune` says what is in its way.
	}
}
