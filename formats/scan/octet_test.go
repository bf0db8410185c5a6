package scan_test

import (
	"testing"

	"github.com/pith/pith/formats/scan"
)

func TestZeroedChangesOnlyDigits(t *testing.T) {
	for pair := range 1 << 16 {
		text, want := [8]byte{3: byte(pair), 4: byte(pair >> 8)}, [8]byte{}
		for i, c := range text {
			want[i] = c
			if scan.IsDigit(c) {
				want[i] = '0'
			}
		}
		if got := scan.FirstOctet(string(text[:])).Zeroed(); got != scan.FirstOctet(string(want[:])) {
			t.Fatalf("%q gives %x", text, got)
		}
	}
}
