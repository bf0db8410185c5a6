package input

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/klauspost/compress/gzip"
)

const (
	gzipMagic = "\x1f\x8b"
	zipMagic  = "PK\x03\x04"
	// packedBuffer is how much of an archive is read at once.
	packedBuffer = 64 << 10
)

// A File is one of several inputs. It is opened when its turn comes, and closed before the next.
type File struct {
	// Name is what the report calls it.
	Name string
	Open func() (io.ReadCloser, error)
}

// sniff returns a reader of all of source, and the magic number that it starts with, if any.
// It waits for no more than that takes, since a command's first line may be short.
func sniff(source io.Reader) (all io.Reader, magic string) {
	buffered := newPeeker(source)
	start, _ := buffered.Peek(len(gzipMagic))
	if string(start) == zipMagic[:len(gzipMagic)] {
		start, _ = buffered.Peek(len(zipMagic))
	}
	if string(start) == gzipMagic || string(start) == zipMagic {
		return buffered, string(start)
	}
	return buffered, ""
}

// An unpacking reads packed data as far as it is sound.
type unpacking struct {
	owner *Unpacker
	name  string
	// open is called at the first read.
	open func() (io.Reader, error)
	// sourceErr is set if the packed bytes themselves could not be read, which is no damage.
	sourceErr error

	unpacked io.Reader
	ended    bool
}

func (u *Unpacker) gunzip(name string, packed io.Reader) io.Reader {
	r := &unpacking{owner: u, name: name}
	r.open = func() (io.Reader, error) {
		return gzip.NewReader(bufio.NewReaderSize(stickyError{packed, &r.sourceErr}, packedBuffer))
	}
	return r
}

// Read fills the buffer, since a batch for each of the decoder's blocks would cost more than its lines.
func (r *unpacking) Read(buffer []byte) (size int, err error) {
	if r.ended {
		return 0, io.EOF
	}
	if r.unpacked == nil {
		r.unpacked, err = r.open()
	}
	for err == nil && size < len(buffer) {
		var n int
		n, err = r.unpacked.Read(buffer[size:])
		size += n
	}
	r.owner.unpackedSize += int64(size)
	if err := r.owner.checkSize(r.owner.unpackedSize); err != nil {
		return 0, err
	}
	switch {
	case r.sourceErr != nil && !errors.Is(r.sourceErr, io.EOF):
		return size, r.sourceErr
	case err == nil:
		return size, nil
	case !errors.Is(err, io.EOF):
		r.owner.noteDamage(r.name, err)
	}
	r.ended = true
	return size, io.EOF
}

func (u *Unpacker) noteDamage(name string, cause error) {
	u.damaged.Store(true)
	if name == "" {
		name = "the compressed input"
	}
	trouble := fmt.Sprintf("is damaged (%v)", cause)
	if errors.Is(cause, io.ErrUnexpectedEOF) {
		trouble = "is cut off"
	}
	u.warn(name + " " + trouble + "; the report covers what could be read")
}

// openFiles are closed by whoever comes first: the reader at their end, or a reduction that was stopped.
type openFiles struct {
	mutex   sync.Mutex
	closers []io.Closer
	stopped bool
}

func (o *openFiles) add(closer io.Closer) error {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.stopped {
		return errors.Join(io.ErrClosedPipe, closer.Close())
	}
	o.closers = append(o.closers, closer)
	return nil
}

func (o *openFiles) closeAll(stop bool) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.stopped = o.stopped || stop
	for _, closer := range o.closers {
		_ = closer.Close() // They were only read.
	}
	o.closers = nil
}

// sampled returns a reader of all of text, after reading enough of it to fail if it is binary.
func sampled(text io.Reader) (io.Reader, error) {
	var sample bytes.Buffer
	_, err := io.CopyN(&sample, text, sampleSize)
	if errors.Is(err, io.EOF) {
		return &sample, nil
	}
	return io.MultiReader(&sample, text), err
}
