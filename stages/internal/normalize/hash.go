package normalize

import (
	"math/bits"

	"github.com/zeebo/xxh3"
)

// golden is an odd number whose bits look random.
const golden = 0x9e3779b97f4a7c15

// Mix combines two hashes; their order matters.
func Mix(a, b uint64) uint64 {
	return (bits.RotateLeft64(a, 31) ^ b*golden) * golden
}

// Test returns the fingerprint of a test, whose name counts as it is.
func Test(name, lane string) uint64 { return Mix(xxh3.HashString(name), xxh3.HashString(lane)) }
