package pipeline

import (
	"encoding/binary"
	"slices"
)

// Printed is what a history compares of the lines that are not a tool's own
// results: those that no format has read, and those that tests printed.
type Printed struct {
	// Lines has the first of each set of lines that differ only in noise, in
	// input order. Their text is not redacted, and the rank stage removes them.
	Lines []PrintedLine
	// Overflow says that there were more than Lines has room for.
	Overflow bool
	// Kinds holds the kinds of line, which leave out all numbers. It is the
	// baseline for later runs if this one passed.
	Kinds HashSet
}

// A PrintedLine is a line with its hash.
type PrintedLine struct {
	Quote
	// Hash leaves out times, durations, temporary paths and addresses, and Kind all numbers.
	Hash, Kind uint32
}

// A HashSet is a sorted list of hashes.
type HashSet []uint32

// Has reports whether the set holds a hash.
func (s HashSet) Has(hash uint32) bool {
	_, found := slices.BinarySearch(s, hash)
	return found
}

const hashSize = 4

// Bytes returns the set as it is stored: each hash in four bytes, little-endian.
func (s HashSet) Bytes() []byte {
	data := make([]byte, 0, hashSize*len(s))
	for _, hash := range s {
		data = binary.LittleEndian.AppendUint32(data, hash)
	}
	return data
}

// HashSetOf reads what [HashSet.Bytes] returns.
func HashSetOf(data []byte) HashSet {
	set := make(HashSet, len(data)/hashSize)
	for i := range set {
		set[i] = binary.LittleEndian.Uint32(data[hashSize*i:])
	}
	return set
}
