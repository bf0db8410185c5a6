// Package memory measures the heap for tests of memory bounds.
package memory

import "runtime"

// LiveBytes returns the size of the heap after a collection.
func LiveBytes() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}
