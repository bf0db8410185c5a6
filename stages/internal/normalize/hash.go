package normalize

import "math/bits"

// golden is an odd number whose bits look random.
const golden = 0x9e3779b97f4a7c15

// Mix combines two hashes; their order matters.
func Mix(a, b uint64) uint64 {
	return (bits.RotateLeft64(a, 31) ^ b*golden) * golden
}
