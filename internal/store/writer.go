package store

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"slices"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/pith/pith/pipeline"
)

// A Writer stores one original while it is being read. A failure on the way
// stops nothing but the storing, and is reported by Commit.
type Writer struct {
	store *Store
	graph *pipeline.Graph
	stop  context.CancelFunc

	// mutex guards parts and closed: a reader that was left blocked by a
	// cancellation may still write.
	mutex  sync.Mutex
	parts  chan<- any
	closed bool

	input, text streamWriter
	index       indexWriter

	allowance allowance

	spool *os.File
	// release lets other runs remove the spool file.
	release func()
	size    int64
	blocks  []block
	digests [streams][]byte
}

// A part is a block on its way through the graph.
type part struct {
	block
	data, stored []byte
	digest       [16]byte
}

var parts = sync.Pool{New: func() any { return &part{} }}

func newPart(of stream) *part {
	fresh, _ := parts.Get().(*part)
	fresh.block = block{Stream: of}
	fresh.data = fresh.data[:0]
	return fresh
}

// Create starts an original. End it with Commit or Abort.
func (s *Store) Create(ctx context.Context) *Writer {
	w := &Writer{store: s}
	ctx, w.stop = context.WithCancel(ctx)
	w.graph = pipeline.NewGraph(ctx)
	w.input = streamWriter{w: w, stream: inputStream}
	w.text = streamWriter{w: w, stream: textStream}
	packing := pipeline.Map(w.graph, "hash and compress", pack)
	packing.Into(pipeline.Each(w.graph, "store", func(p *part) error { return w.write(ctx, p) }))
	w.parts = packing.In()
	return w
}

// Input takes the input as it comes.
func (w *Writer) Input() io.Writer { return &w.input }

// EndInput lets the last block be written while the report is being made.
func (w *Writer) EndInput() {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.send(&w.input.part)
}

// Text takes the input as UTF-8, if it comes in another encoding.
func (w *Writer) Text() io.Writer { return &w.text }

type streamWriter struct {
	w      *Writer
	stream stream
	part   *part
}

func (s *streamWriter) Write(data []byte) (int, error) {
	s.w.mutex.Lock()
	defer s.w.mutex.Unlock()
	for rest := data; len(rest) > 0; {
		if s.part == nil {
			s.part = newPart(s.stream)
		}
		size := min(len(rest), blockSize-len(s.part.data))
		s.part.data = append(s.part.data, rest[:size]...)
		rest = rest[size:]
		if len(s.part.data) == blockSize {
			s.w.send(&s.part)
		}
	}
	return len(data), nil
}

// send hands a part to the graph. The caller holds the mutex.
func (w *Writer) send(pending **part) {
	if *pending != nil && !w.closed {
		w.parts <- *pending
	}
	*pending = nil
}

func pack(p *part) (_ *part, err error) {
	p.digest = xxh3.Hash128(p.data).Bytes()
	if !p.Stream.isIndex() {
		p.Newlines = uint32(bytes.Count(p.data, []byte{'\n'}))
	}
	p.stored, err = compress(p.stored[:cap(p.stored)], p.data)
	p.Size = uint32(len(p.data))
	p.Stored = uint32(len(p.stored))
	p.Checksum = checksum(p.stored)
	return p, err
}

func (w *Writer) write(ctx context.Context, p *part) error {
	defer parts.Put(p)
	admitted, err := w.admit(ctx, p.block)
	if err != nil || !admitted {
		return err
	}
	p.Offset = w.size
	w.blocks = append(w.blocks, p.block)
	w.digests[p.Stream] = append(w.digests[p.Stream], p.digest[:]...)
	return w.append(p.stored)
}

func (w *Writer) openSpool() (err error) {
	if w.spool != nil {
		return nil
	}
	w.spool, err = w.store.disk.spool(originalsFolder)
	if err == nil {
		w.release = hold(w.spool.Name())
	}
	return err
}

func (w *Writer) append(data []byte) error {
	if err := w.openSpool(); err != nil {
		return err
	}
	w.size += int64(len(data))
	_, err := w.spool.Write(data)
	return err
}

// finish sends what is pending, and waits until it is written.
func (w *Writer) finish() error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.closed {
		return errors.New("the original is already closed")
	}
	w.send(&w.input.part)
	w.send(&w.text.part)
	w.send(&w.index.first.part)
	w.send(&w.index.rest.part)
	w.closed = true
	close(w.parts)
	return w.graph.Wait()
}

// Commit stores the original on this machine and returns its ID, which is a hash
// of the input, the index and the manifest. A manifest without groups leaves
// the index out.
func (w *Writer) Commit(ctx context.Context, manifest Manifest) (id string, err error) {
	w.flushIndex()
	if err := w.finish(); err != nil {
		return "", err
	}
	if w.allowance.full && w.allowance.keptText().size == 0 {
		return "", errNoRoom
	}
	if len(manifest.Groups) == 0 {
		w.digests[indexStream] = nil
		w.digests[commonStream] = nil
		w.index.common = nil
		w.blocks = slices.DeleteFunc(w.blocks, func(b block) bool { return b.Stream.isIndex() })
	}
	table := manifest.appendTo(nil)
	covered := slices.Clip(table)
	for of, digests := range w.digests {
		if stream(of) != commonStream || len(digests) > 0 {
			covered = append(order.AppendUint64(covered, uint64(len(digests))), digests...)
		}
	}
	var cutList []byte
	if cut := w.Cut(); cut != nil {
		cutList = appendList(nil, []Cut{*cut})
	}
	sum := sha256.Sum256(append(covered, cutList...))
	id = hex.EncodeToString(sum[:IDLength/2])

	table = appendList(table, w.blocks)
	if len(w.index.common) > 0 || cutList != nil {
		table = append(appendList(table, w.index.common), cutList...)
	}
	sumOfTable := checksum(table)
	table = order.AppendUint32(order.AppendUint64(table, uint64(len(table))), sumOfTable)
	if err := w.append(order.AppendUint32(append(table, magic...), Version)); err != nil {
		return "", err
	}
	return id, w.put(ctx, originalName(id))
}

// put gives back what is left of the reservation, and stores the spool file.
func (w *Writer) put(ctx context.Context, name string) error {
	if w.allowance.reserved > w.size {
		if err := w.spool.Truncate(w.size); err != nil {
			return err
		}
	}
	return w.store.keep(ctx, name, w.spool, max(w.size-w.allowance.reserved, 0))
}

// Abort removes what has been written, unless it was committed.
func (w *Writer) Abort() {
	w.stop()
	_ = w.finish()
	if w.spool != nil {
		discard(w.spool)
	}
	if w.release != nil {
		w.release()
	}
}
