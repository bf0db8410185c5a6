package store

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sort"
)

// An Original is a stored input, open for reading. It reads only the blocks
// that are asked for, and is not safe for concurrent use.
type Original struct {
	Manifest
	// Input is the input as it came. Text is what references count in: the
	// same, or its UTF-8 form.
	Input, Text *Stream
	// Cut is nil if the whole input is stored.
	Cut *Cut

	blob  Blob
	index []block
	// common lists the slots that have entries in the common stream.
	common []uint32
	// stored is the buffer for a block as it is stored.
	stored []byte
}

// Open opens the original with the given ID: this machine's copy, or else the bucket's.
func (s *Store) Open(ctx context.Context, id string) (*Original, error) {
	if !IsID(id) {
		return nil, ErrNotFound
	}
	original, err := openIn(ctx, s.newest(originalName(id)), id)
	if err != nil && s.bucket != nil {
		if shared, failure := openIn(ctx, s.bucket, id); !errors.Is(failure, ErrNotFound) {
			return shared, failure
		}
	}
	return original, err
}

func openIn(ctx context.Context, backend Backend, id string) (*Original, error) {
	blob, err := backend.Open(ctx, originalName(id))
	if err != nil {
		return nil, err
	}
	original := &Original{blob: blob}
	if err := original.readTable(); err != nil {
		return nil, errors.Join(err, blob.Close())
	}
	return original, nil
}

// Close releases the original.
func (o *Original) Close() error { return o.blob.Close() }

func (o *Original) readTable() error {
	table, err := o.loadTable()
	if err != nil {
		return err
	}
	var blocks []block
	reader := bytes.NewReader(table)
	if err := cmp.Or(readList(reader, &o.Slots), readList(reader, &o.Groups), readList(reader, &o.Documents), readList(reader, &blocks)); err != nil {
		return err
	}
	if reader.Len() > 0 {
		if err := readList(reader, &o.common); err != nil {
			return err
		}
	}
	var cuts []Cut
	if reader.Len() > 0 {
		if err := readList(reader, &cuts); err != nil {
			return err
		}
	}
	o.Input = &Stream{original: o}
	o.Text = &Stream{original: o}
	for _, entry := range blocks {
		target := o.Input
		if entry.Stream == textStream {
			target = o.Text
		}
		oversized := entry.Size > blockSize || entry.Stored > 2*blockSize
		followsShortBlock := !entry.Stream.isIndex() && target.Size%blockSize != 0
		switch {
		case entry.Stream >= streams, entry.Offset < 0, oversized, followsShortBlock:
			return fmt.Errorf("%w: its table lists an impossible block", ErrDamaged)
		case entry.Stream.isIndex():
			o.index = append(o.index, entry)
		default:
			target.add(entry)
		}
	}
	if len(o.Text.blocks) == 0 {
		o.Text = o.Input
	}
	if slices.ContainsFunc(o.Slots, func(number uint32) bool { return int(number) > len(o.Groups) }) ||
		slices.ContainsFunc(o.common, func(slot uint32) bool { return int(slot) >= len(o.Slots) }) {
		return fmt.Errorf("%w: its table names a group that it lacks", ErrDamaged)
	}
	if len(cuts) > 0 {
		return o.endAt(&cuts[0])
	}
	return nil
}

func (o *Original) loadTable() ([]byte, error) {
	trailer := make([]byte, trailerSize)
	end := o.blob.Size() - int64(trailerSize)
	if end >= 0 {
		if err := o.readAt(trailer, end); err != nil {
			return nil, err
		}
	}
	size, sum := order.Uint64(trailer), order.Uint32(trailer[8:])
	switch {
	case string(trailer[12:16]) != magic:
		return nil, fmt.Errorf("%w: its end is missing", ErrDamaged)
	case order.Uint32(trailer[16:]) > Version:
		return nil, ErrNewer
	case size > uint64(end):
		return nil, fmt.Errorf("%w: its table is larger than itself", ErrDamaged)
	}
	table := make([]byte, size)
	if err := o.readAt(table, end-int64(size)); err != nil {
		return nil, err
	}
	if checksum(table) != sum {
		return nil, fmt.Errorf("%w: its table fails its checksum", ErrDamaged)
	}
	return table, nil
}

func (o *Original) readAt(buffer []byte, offset int64) error {
	n, err := o.blob.ReadAt(buffer, offset)
	switch {
	case n == len(buffer):
		return nil
	case errors.Is(err, io.EOF):
		return fmt.Errorf("%w: it is cut short", ErrDamaged)
	}
	return err
}

func (o *Original) readBlock(buffer []byte, entry block) ([]byte, error) {
	o.stored = slices.Grow(o.stored[:0], int(entry.Stored))[:entry.Stored]
	if err := o.readAt(o.stored, entry.Offset); err != nil {
		return nil, err
	}
	return decompress(buffer[:cap(buffer)], o.stored, entry)
}

// A Stream is stored text that can be read at any offset or line.
type Stream struct {
	Size int64

	original *Original
	blocks   []block
	// newlines[i] is their count up to the end of block i.
	newlines []int
	// cache holds two blocks, since a line and its context may straddle them.
	cache [2]struct {
		number int
		data   []byte
	}
}

func (s *Stream) add(entry block) {
	s.newlines = append(s.newlines, s.newlinesBefore(len(s.blocks))+int(entry.Newlines))
	s.blocks = append(s.blocks, entry)
	s.Size += int64(entry.Size)
}

func (s *Stream) newlinesBefore(number int) int {
	if number == 0 {
		return 0
	}
	return s.newlines[number-1]
}

func (s *Stream) block(number int) ([]byte, error) {
	cached := &s.cache[number%len(s.cache)]
	if cached.number != number || len(cached.data) == 0 {
		var err error
		cached.data, err = s.original.readBlock(cached.data, s.blocks[number])
		if err != nil {
			return nil, err
		}
		cached.number = number
	}
	return cached.data, nil
}

// end returns the error for reading past what is stored.
func (s *Stream) end() error {
	if s.original.Cut != nil {
		return s.original.Cut
	}
	return io.EOF
}

// ReadAt implements io.ReaderAt.
func (s *Stream) ReadAt(buffer []byte, offset int64) (n int, err error) {
	for n < len(buffer) {
		at := offset + int64(n)
		if at < 0 || at >= s.Size {
			return n, s.end()
		}
		data, err := s.block(int(at / blockSize))
		if err != nil {
			return n, err
		}
		stored := data[at%blockSize:]
		n += copy(buffer[n:], stored[:min(int64(len(stored)), s.Size-at)])
	}
	return n, nil
}

// Lines returns the number of lines, counting a last one that lacks its end.
func (s *Stream) Lines() (int, error) {
	if s.Size == 0 {
		return 0, nil
	}
	return s.LineAt(s.Size - 1)
}

// LineAt returns the number of the line that holds the byte at offset.
func (s *Stream) LineAt(offset int64) (int, error) {
	if offset >= s.Size {
		return 0, s.end()
	}
	number := int(offset / blockSize)
	data, err := s.block(number)
	if err != nil {
		return 0, err
	}
	return s.newlinesBefore(number) + bytes.Count(data[:offset%blockSize], []byte{'\n'}) + 1, nil
}

// LineStart returns the offset of a line, or Size if there are fewer lines.
func (s *Stream) LineStart(line int) (int64, error) {
	if line <= 1 {
		return 0, nil
	}
	number := sort.SearchInts(s.newlines, line-1)
	if number == len(s.blocks) {
		return s.Size, nil
	}
	data, err := s.block(number)
	at := 0
	for range min(line-1-s.newlinesBefore(number), len(data)) {
		at += bytes.IndexByte(data[at:], '\n') + 1
	}
	return int64(number)*blockSize + int64(at), err
}
