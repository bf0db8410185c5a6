package pipeline

import "slices"

// A KeySet holds the keys of tests, at eight bytes each. The zero value is empty.
//
// A large run adds very many and is asked about few. So the keys are filed by
// their first byte, and a file is sorted only when it is asked about. That makes
// even Has unsafe for concurrent use.
type KeySet struct{ files *[256]keyFile }

type keyFile struct {
	keys   []uint64
	sorted bool
}

func (s KeySet) fileOf(key uint64) *keyFile { return &s.files[key>>56] }

// Add adds a key, which must be a hash.
func (s *KeySet) Add(key uint64) {
	if s.files == nil {
		s.files = new([256]keyFile)
	}
	file := s.fileOf(key)
	file.keys = append(file.keys, key)
	file.sorted = false
}

// Has reports whether a key has been added.
func (s KeySet) Has(key uint64) bool {
	if s.files == nil {
		return false
	}
	file := s.fileOf(key)
	if !file.sorted {
		slices.Sort(file.keys)
		file.sorted = true
	}
	_, found := slices.BinarySearch(file.keys, key)
	return found
}
