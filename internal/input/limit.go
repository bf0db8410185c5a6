package input

import (
	"fmt"
	"io"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/internal/words"
)

const (
	// Archives that unpack to more than anyRatioSize may grow at most maxRatio times.
	// Logs grow up to about 100 times, and a single byte repeated about 1,000 times.
	anyRatioSize = 1_000_000_000
	maxRatio     = 500
)

// sizeLimit is the most bytes that the archives read so far may unpack to.
func (u *Unpacker) sizeLimit() int64 {
	return min(u.MaxUnpacked, max(anyRatioSize, maxRatio*u.packedSize))
}

// checkSize refuses archives that come to so many bytes when unpacked.
func (u *Unpacker) checkSize(unpacked int64) error {
	const advice = "unpack it yourself, and give pith the text"
	switch {
	case unpacked > u.MaxUnpacked:
		return fmt.Errorf("%w: it unpacks to more than %s; %s", formats.ErrLimit, words.Size(u.MaxUnpacked), advice)
	case unpacked > u.sizeLimit():
		return fmt.Errorf("%w: it unpacks to more than %s, and over %d times its size; %s", formats.ErrLimit, words.Size(anyRatioSize), maxRatio, advice)
	}
	return nil
}

// A countingReader adds the bytes that it reads to a total.
type countingReader struct {
	reader io.Reader
	total  *int64
}

func (c countingReader) Read(buffer []byte) (int, error) {
	n, err := c.reader.Read(buffer)
	*c.total += int64(n)
	return n, err
}
