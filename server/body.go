package server

import (
	"bufio"
	"compress/gzip"
	"errors"
	"io"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/pith/pith/internal/words"
)

var errClosed = errors.New("the request is over")

// A body reads a request's input, unpacked and within the limits. It ends with
// io.EOF only if all of it has come, so a part is never taken for a run.
type body struct {
	x      *exchange
	limit  int64
	packed bool

	// reading is held during a read, and guards the fields below it.
	reading sync.Mutex
	text    io.Reader
	err     error

	// deadline guards closed, so that no read puts off its own interruption.
	deadline sync.Mutex
	closed   bool
}

func openBody(x *exchange, limit int64) (*body, error) {
	b := &body{x: x, limit: limit}
	switch encoding := strings.ToLower(strings.Join(x.request.Header.Values("Content-Encoding"), ", ")); encoding {
	case "", "identity":
	case "gzip", "x-gzip":
		b.packed = true
	default:
		x.header.Set("Accept-Encoding", "gzip")
		return nil, refuse(http.StatusUnsupportedMediaType, "the encoding %q is not supported; send gzip or plain text", encoding)
	}
	if strings.HasPrefix(strings.ToLower(x.request.Header.Get("Content-Type")), "multipart/") {
		return nil, refuse(http.StatusUnsupportedMediaType, "send the input as the body, not as a form: curl --data-binary @FILE")
	}
	if x.request.ContentLength > limit {
		return nil, b.explain(&http.MaxBytesError{})
	}
	return b, nil
}

// Read fills the buffer, since a batch for each packet would cost more than its lines.
func (b *body) Read(buffer []byte) (size int, _ error) {
	b.reading.Lock()
	defer b.reading.Unlock()
	if b.text == nil && b.err == nil {
		b.err = b.start()
	}
	for b.err == nil && size < len(buffer) {
		var n int
		n, b.err = b.text.Read(buffer[size:])
		size += n
		b.x.received += int64(n)
	}
	return size, b.err
}

func (b *body) start() error {
	// The packed bytes are limited too: any number of them can unpack to nothing.
	b.text = http.MaxBytesReader(nil, rawBody{b}, b.limit)
	if !b.packed {
		return nil
	}
	unpacked, err := gzip.NewReader(bufio.NewReaderSize(b.text, 64<<10))
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	b.text = http.MaxBytesReader(nil, unpacked, b.limit)
	return err
}

// A rawBody is a body as it arrives, with the idle time for each read.
type rawBody struct{ *body }

func (r rawBody) Close() error { return nil }

func (r rawBody) Read(buffer []byte) (int, error) {
	deadline := time.Now().Add(r.x.idle)
	if !r.setDeadline(deadline) {
		return 0, errClosed
	}
	n, err := r.x.request.Body.Read(buffer)
	if errors.Is(err, io.EOF) {
		r.x.unread = false
	}
	if err != nil {
		r.setDeadline(time.Time{})
	}
	if errors.Is(err, os.ErrDeadlineExceeded) && time.Now().Before(deadline) {
		err = errClosed // An interruption, and no fault of the client's.
	}
	return n, err
}

// setDeadline reports false, and does nothing, once the body is closed.
func (b *body) setDeadline(deadline time.Time) bool {
	b.deadline.Lock()
	defer b.deadline.Unlock()
	if !b.closed {
		_ = b.x.control.SetReadDeadline(deadline)
	}
	return !b.closed
}

// close ends a read that a stopped reduction has left waiting, since a handler
// may not leave one behind. It returns what was wrong with the body, if anything.
func (b *body) close() error {
	b.deadline.Lock()
	b.closed = true
	b.deadline.Unlock()
	if !b.reading.TryLock() {
		_ = b.x.control.SetReadDeadline(time.Now())
		b.reading.Lock()
		b.x.unread = true // The interruption may have spoiled the connection.
	}
	defer b.reading.Unlock()
	err := b.err
	b.err = errClosed
	return b.explain(err)
}

func (b *body) explain(err error) error {
	switch {
	case err == nil, errors.Is(err, io.EOF), errors.Is(err, errClosed):
		return nil
	case errors.As(err, new(*http.MaxBytesError)):
		return refuse(http.StatusRequestEntityTooLarge, "the input is over the service's limit of %s", words.Size(b.limit))
	case errors.Is(err, os.ErrDeadlineExceeded):
		return refuse(http.StatusRequestTimeout, "no input came for %s", b.x.idle)
	}
	return refuse(http.StatusBadRequest, "the body is cut off or damaged: %v", err)
}
