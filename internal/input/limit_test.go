package input

import (
	"errors"
	"testing"

	"github.com/pith/pith/formats"
)

func TestOnlyALargeArchiveHasALimitOnItsRatio(t *testing.T) {
	for _, c := range []struct {
		packed, unpacked int64
		isRefused        bool
	}{{1e6, 1e9, false}, {1e6, 1e9 + 1, true}, {1e8, 10e9, false}, {1e7, 10e9, true}, {1e9, 21e9, true}} {
		u := Unpacker{MaxUnpacked: 20e9, packedSize: c.packed}
		if err := u.checkSize(c.unpacked); errors.Is(err, formats.ErrLimit) != c.isRefused {
			t.Errorf("%d bytes that unpack to %d give %v", c.packed, c.unpacked, err)
		}
	}
}
