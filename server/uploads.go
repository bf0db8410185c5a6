package server

import (
	"cmp"
	"context"
	"io"
	"maps"
	"net/http"
	"runtime"
	"runtime/metrics"
	"slices"
	"sync"
	"sync/atomic"
)

// uploads keeps the open reductions within a memory limit. Each is bounded by
// itself, but hundreds of them, all full of different lines, are not small.
// Reserving the worst case for each would let a few slow uploads shut others out.
type uploads struct {
	maxMemory int64
	measure   func() int64
	// shedding pauses all reading while memory is being freed.
	shedding sync.Mutex

	mutex sync.Mutex
	open  map[*upload]bool
}

// An upload is the input of an open reduction.
type upload struct {
	all   *uploads
	input io.Reader
	size  atomic.Int64
	drop  context.CancelCauseFunc
	ended chan struct{}
}

func (u *upload) Read(buffer []byte) (int, error) {
	u.all.dropLargest()
	n, err := u.input.Read(buffer)
	u.size.Add(int64(n))
	return n, err
}

func (all *uploads) add(input io.Reader, drop context.CancelCauseFunc) *upload {
	u := &upload{all: all, input: input, drop: drop, ended: make(chan struct{})}
	all.mutex.Lock()
	defer all.mutex.Unlock()
	all.open[u] = true
	return u
}

func (all *uploads) remove(u *upload) {
	all.mutex.Lock()
	defer all.mutex.Unlock()
	delete(all.open, u)
	close(u.ended)
}

// dropLargest drops the largest uploads until the rest fit.
func (all *uploads) dropLargest() {
	if all.measure() <= all.maxMemory {
		return
	}
	all.shedding.Lock()
	defer all.shedding.Unlock()
	for all.measure() > all.maxMemory {
		runtime.GC() // The measure is as of the last collection.
		used := all.measure()
		victims := all.largest(float64(used-all.maxMemory) / float64(used))
		for _, u := range victims {
			u.drop(refuse(http.StatusServiceUnavailable, "the service is short of memory; try again"))
		}
		for _, u := range victims {
			<-u.ended
		}
		if len(victims) == 0 {
			return
		}
	}
}

// largest returns the largest uploads that together have read a share of what all have.
func (all *uploads) largest(share float64) []*upload {
	sizes, total := map[*upload]int64{}, int64(0)
	all.mutex.Lock()
	for u := range all.open {
		sizes[u] = u.size.Load() + 1 // One that has read nothing holds memory too.
		total += sizes[u]
	}
	all.mutex.Unlock()
	sorted := slices.SortedFunc(maps.Keys(sizes), func(a, b *upload) int { return cmp.Compare(sizes[b], sizes[a]) })
	count := 0
	for left := share * float64(total); left > 0 && count < len(sorted); count++ {
		left -= float64(sizes[sorted[count]])
	}
	return sorted[:count]
}

func liveHeap() int64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}
