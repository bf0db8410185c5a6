package pipeline

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"time"
	"unicode/utf8"
)

const (
	// PieceSize is the most bytes in a batch. A longer line travels in pieces.
	PieceSize = 256 << 10
	// maxBatchLines keeps the line table small when lines are very short.
	maxBatchLines = 4096
	// seamSize is how much of a piece is repeated as the next one's Seam, and
	// how far back a piece's end may move to avoid splitting a word.
	seamSize = 4 << 10
	// spareBatches are in flight beside one for each core, for the stages that run on one.
	spareBatches = 4
)

// ReadOptions tune [Read].
type ReadOptions struct {
	// Recycle reuses a batch's memory after its Release. Set it only in a graph
	// without custom stages, which may keep strings and change records.
	Recycle bool
	// Limit keeps few batches in flight, so that each stays in the processor's cache
	// from stage to stage. The graph must then Retire or Release every batch. Recycle implies it.
	Limit bool
	// Underlying is the reader to interrupt, if the input only wraps it.
	Underlying io.Reader
	// IsHeading, if set, is asked whether the batch at an offset is a
	// [FileHeading]. The input must give each heading in a read of its own.
	IsHeading func(offset int64) bool
}

// Read returns a source of batches cut from input, which it does not close.
//
// Cancelling the graph interrupts a blocked read of a pipe or a connection.
// With any other reader the graph still ends at once, and the one goroutine
// that is inside Read ends when that call returns.
func Read(g *Graph, input io.Reader, options ReadOptions) *Source[*Batch] {
	return Generate(g, "read", func(emit func(*Batch)) error {
		cut := make(chan *Batch)
		failure := make(chan error, 1)
		go func() {
			defer func() {
				if cause := recover(); cause != nil {
					failure <- fmt.Errorf("the reader panicked: %v", cause)
				}
			}()
			c := cutter{input: input, isHeading: options.IsHeading, recycle: options.Recycle, limit: options.Recycle || options.Limit, line: 1}
			failure <- c.run(g.ctx, cut)
		}()
		if options.Underlying == nil {
			options.Underlying = input
		}
		defer interrupt(g.ctx, options.Underlying)()
		for {
			select {
			case batch := <-cut:
				emit(batch)
			case err := <-failure:
				return err
			case <-g.ctx.Done():
				return nil
			}
		}
	})
}

// interrupt makes a blocked read of input return when ctx is done, if input is
// a pipe or a connection. Call the result once reading is over.
func interrupt(ctx context.Context, input io.Reader) (release func()) {
	stop := context.AfterFunc(ctx, func() {
		switch input := input.(type) {
		case *io.PipeReader:
			_ = input.CloseWithError(context.Cause(ctx))
		case interface{ SetReadDeadline(time.Time) error }:
			_ = input.SetReadDeadline(time.Now()) // Plain files have no deadlines, and do not block.
		}
	})
	return func() {
		if ctx.Err() == nil {
			stop()
		}
	}
}

// A cutter cuts a stream at line ends.
type cutter struct {
	input     io.Reader
	isHeading func(offset int64) bool
	recycle   bool
	limit     bool
	offset    int64
	line      int
	seam      string
	rest      []byte // read, but not yet in a batch
	buffer    []byte
	ended     bool
}

func (c *cutter) run(ctx context.Context, out chan<- *Batch) error {
	credit := make(chan struct{}, runtime.GOMAXPROCS(0)+spareBatches)
	for sent := 0; !c.ended || len(c.rest) > 0; sent++ {
		if c.limit && sent >= cap(credit) {
			select {
			case <-credit:
			case <-ctx.Done():
				return nil
			}
		}
		batch, err := c.next(ctx)
		if err != nil || batch == nil {
			return err
		}
		if c.limit {
			batch.credit = credit
		}
		select {
		case out <- batch:
			runtime.Gosched() // The next stages then get this core, whose cache holds the batch.
		case <-ctx.Done():
			return nil
		}
	}
	return nil
}

// next returns a batch as soon as it has a whole line, so that slow output is
// seen as it comes. It returns nil at the end of the input.
func (c *cutter) next(ctx context.Context) (*Batch, error) {
	batch := newBatch(c.recycle)
	data := c.rest
	if bytes.IndexByte(data, '\n') < 0 {
		var err error
		data, err = c.fill(ctx)
		if err != nil || len(data) == 0 {
			return nil, err
		}
	}
	size, lines := c.measure(data)
	c.rest = data[size:]
	if size > PieceSize*7/8 {
		// The batch takes the buffer, and leaves its own for the little that is left.
		batch.Data = data[:size:size]
		batch.buffer, c.buffer = c.buffer, withPieceRoom(batch.buffer)
		c.rest = c.buffer[:copy(c.buffer, c.rest)]
	} else {
		batch.Data = batch.hold(data[:size])
	}
	batch.Offset = c.offset
	batch.FirstLine = c.line
	batch.StartsFile = c.isHeading != nil && c.isHeading(c.offset)
	batch.Seam = c.seam
	c.seam = ""
	batch.Unfinished = lines == 0 && size < len(data)
	if batch.Unfinished {
		c.seam = string(batch.Data[size-seamSize:])
	}
	c.offset += int64(size)
	c.line += lines
	return batch, nil
}

// fill reads until the buffer holds a line end, is full or the input ends.
func (c *cutter) fill(ctx context.Context) ([]byte, error) {
	c.buffer = withPieceRoom(c.buffer)
	buffer := c.buffer
	size := copy(buffer, c.rest)
	for !c.ended && size < len(buffer) && ctx.Err() == nil {
		n, err := c.input.Read(buffer[size:])
		size += n
		c.ended = errors.Is(err, io.EOF)
		if err != nil && !c.ended {
			return nil, err
		}
		if bytes.IndexByte(buffer[size-n:size], '\n') >= 0 {
			break
		}
	}
	return buffer[:size], context.Cause(ctx)
}

// withPieceRoom returns buffer, or else a new one, with one byte more than a
// piece. That byte tells whether a line goes on after it.
func withPieceRoom(buffer []byte) []byte {
	if cap(buffer) <= PieceSize {
		return make([]byte, PieceSize+1)
	}
	return buffer[:PieceSize+1]
}

// measure returns how much of data makes the next batch, and its line ends.
func (c *cutter) measure(data []byte) (size, lines int) {
	first := bytes.IndexByte(data, '\n') + 1
	switch {
	case first == 0 && len(data) > PieceSize:
		return pieceEnd(data), 0
	case first == 0:
		return len(data), 0
	case c.seam != "":
		return first, 1
	}
	for limit := len(data); ; limit /= 2 {
		size = max(first, bytes.LastIndexByte(data[:limit], '\n')+1)
		lines = bytes.Count(data[:size], []byte{'\n'})
		if lines <= maxBatchLines {
			return size, lines
		}
	}
}

// pieceEnd cuts a long line between words if it can, else between characters.
func pieceEnd(data []byte) int {
	if at := bytes.LastIndexAny(data[PieceSize-seamSize:PieceSize], " ,>"); at >= 0 {
		return PieceSize - seamSize + at + 1
	}
	end := PieceSize
	for end > PieceSize-utf8.UTFMax && !utf8.RuneStart(data[end]) {
		end--
	}
	return end
}
