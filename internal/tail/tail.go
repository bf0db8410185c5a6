// Package tail keeps the newest bytes of a stream in memory.
package tail

import "sync"

// smallSize holds the output of most commands, which then never pay for the whole ring.
const smallSize = 64 << 10

// A Buffer is a ring that one goroutine writes while others read.
type Buffer struct {
	size    int
	written chan struct{}

	mutex sync.Mutex
	ring  []byte
	total int64
}

// New returns a Buffer that keeps size bytes.
func New(size int) *Buffer { return &Buffer{size: size, written: make(chan struct{}, 1)} }

// Write never fails, and never waits for a reader's work.
func (b *Buffer) Write(data []byte) (int, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.grow(len(data))
	for rest := data; len(rest) > 0; {
		n := copy(b.ring[b.total%int64(b.size):], rest)
		b.total += int64(n)
		rest = rest[n:]
	}
	select {
	case b.written <- struct{}{}:
	default:
	}
	return len(data), nil
}

func (b *Buffer) grow(more int) {
	switch {
	case len(b.ring) == b.size:
	case len(b.ring)+more <= min(smallSize, b.size):
		b.ring = append(b.ring, make([]byte, more)...)
	default:
		ring := make([]byte, b.size)
		copy(ring, b.ring)
		b.ring = ring
	}
}

// Written has a value once there has been a write since the last was taken.
func (b *Buffer) Written() <-chan struct{} { return b.written }

// Since appends to data the stream from an offset on, or from the oldest byte
// that is kept. It returns the offset that it started from.
func (b *Buffer) Since(offset int64, data []byte) (int64, []byte) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	start := max(offset, b.total-int64(b.size))
	for at := start; at < b.total; {
		part := b.ring[at%int64(b.size):]
		part = part[:min(int64(len(part)), b.total-at)]
		data = append(data, part...)
		at += int64(len(part))
	}
	return start, data
}
