package pith

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/pith/pith/internal/input"
	"github.com/pith/pith/internal/store"
	"github.com/pith/pith/pipeline"
)

// An archive is a job's side of the store. Reading it reads the input as text,
// and sends the original down the store's branch on the way.
type archive struct {
	job *job
	// store is nil if none is needed or there is no place for one, and writer
	// is nil if the original is not kept.
	store  *store.Store
	writer *store.Writer

	source   io.Reader
	original io.Writer
	text     input.Reader
	size     int64
	binary   bool
	wrote    bool
}

func (j *job) openArchive(ctx context.Context, source io.Reader) *archive {
	a := &archive{job: j, source: source, original: io.Discard, text: input.Reader{Decoded: io.Discard}}
	a.text.Source = readerFunc(a.readOriginal)
	if !j.usesStore() {
		return a
	}
	var err error
	a.store, err = store.At(store.OneWait(ctx), j.Store)
	if err != nil {
		j.notice(err.Error())
	} else if !j.NoStore {
		a.writer = a.store.Create(ctx)
		a.original, a.text.Decoded = a.writer.Input(), a.writer.Text()
	}
	return a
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

func (a *archive) readOriginal(buffer []byte) (int, error) {
	n, err := a.source.Read(buffer)
	a.size += int64(n)
	_, _ = a.original.Write(buffer[:n]) // The store reports its trouble at the commit.
	if errors.Is(err, io.EOF) && a.writer != nil {
		a.writer.EndInput()
	}
	return n, err
}

func (a *archive) Read(buffer []byte) (int, error) {
	n, err := a.text.Read(buffer)
	a.binary = errors.Is(err, input.ErrBinary) && a.job.ownsCommand
	if a.binary {
		_, err = io.Copy(io.Discard, a.text.Source)
		if err == nil {
			err = io.EOF
		}
	}
	return n, err
}

func (a *archive) index() func(int, pipeline.Span) {
	if a.writer == nil {
		return nil
	}
	return a.writer.Note
}

// commit stores the original and returns its ID, or "" if it is not stored.
func (a *archive) commit(ctx context.Context, summary *pipeline.Summary) string {
	if a.writer == nil {
		return ""
	}
	id, err := a.writer.Commit(ctx, store.ManifestOf(summary))
	a.wrote = err == nil
	if !a.wrote {
		a.job.notice(fmt.Sprintf("the original was not stored, so the report has no references: %v", err))
		return ""
	}
	if a.job.ShareOriginals {
		if err := a.store.Share(ctx, id); err != nil {
			a.job.notice(fmt.Sprintf("the original was not shared, so its references work only on this machine: %v", err))
		}
	}
	return id
}

func (a *archive) close(ctx context.Context) {
	if a.writer != nil {
		a.writer.Abort()
	}
	if a.wrote {
		_ = a.store.Tidy(ctx) // Housekeeping: `pith prune` says what is in its way.
	}
}
