package process

import (
	"errors"
	"io"
	"os"
	"sync"
	"time"
)

const (
	// lingerTime is how long a background child may go on writing once the
	// command itself has ended.
	lingerTime = 1500 * time.Millisecond
	// lastReadWait is enough for a read of what is already in the pipe.
	lastReadWait = 100 * time.Millisecond
	// maxPipeSize is the most that the pipe can still hold by then.
	maxPipeSize = 1 << 20
)

// An output reads the pipe until all writers have closed it, or until soon
// after the command has ended. What is in the pipe is never dropped, however
// slow its reader.
type output struct {
	pipe *os.File
	tee  io.Writer

	mutex                    sync.Mutex
	reading, overdue, closed bool
	timer                    *time.Timer
	lateBytes                int
	// writersGone says that the pipe was read to its end.
	writersGone bool
}

func (o *output) commandEnded() {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.closed {
		return
	}
	o.timer = time.AfterFunc(lingerTime, func() {
		o.mutex.Lock()
		defer o.mutex.Unlock()
		o.overdue = true
		if o.reading {
			o.closeSoon()
		}
	})
}

func (o *output) closeSoon() { o.timer = time.AfterFunc(lastReadWait, func() { _ = o.Close() }) }

func (o *output) Read(buffer []byte) (int, error) {
	o.mutex.Lock()
	o.reading = true
	if o.overdue && !o.closed {
		o.closeSoon()
	}
	o.mutex.Unlock()

	n, err := o.pipe.Read(buffer)

	o.mutex.Lock()
	o.reading = false
	o.writersGone = errors.Is(err, io.EOF)
	if o.overdue {
		o.timer.Stop()
		o.lateBytes += n
	}
	drained := o.overdue && (n < len(buffer) || o.lateBytes >= maxPipeSize)
	o.mutex.Unlock()
	if o.tee != nil && n > 0 {
		_, _ = o.tee.Write(buffer[:n])
	}
	if drained || errors.Is(err, os.ErrClosed) {
		return n, io.EOF
	}
	return n, err
}

// Close ends the output, and interrupts a read in progress. What a
// background child writes from then on is discarded.
func (o *output) Close() error {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.closed {
		return nil
	}
	o.closed = true
	if o.timer != nil {
		o.timer.Stop()
	}
	if o.writersGone {
		return o.pipe.Close()
	}
	return closeAndDiscard(o.pipe)
}
