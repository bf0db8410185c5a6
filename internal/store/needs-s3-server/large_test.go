package fleet_test

import (
	"bufio"
	"fmt"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"net/http"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/internal/catalog"
	"github.com/pith/pith/internal/store"
	"github.com/pith/pith/internal/store/storetest"
)

// serviceLog has kinds of line in random order, so that its index is large, and
// ten errors that are far apart.
func serviceLog(size int) io.Reader {
	kinds := strings.Fields("created paid packed shipped returned refunded viewed rated")
	reader, writer := io.Pipe()
	go func() {
		out, random := bufio.NewWriter(writer), rand.New(rand.NewPCG(1, 1))
		for written, failures := 0, 0; written < size; {
			n, _ := fmt.Fprintf(out, "INFO order %d was %s, trace=%016x%016x\n", random.Uint32(), kinds[random.IntN(len(kinds))], random.Uint64(), random.Uint64())
			written += n
			if written > size/10*failures+size/20 {
				failures++
				_, _ = fmt.Fprintf(out, "ERROR card %d was declined\n", failures)
			}
		}
		writer.CloseWithError(out.Flush())
	}()
	return reader
}

type countingWriter struct {
	http.ResponseWriter
	count *atomic.Int64
}

func (w countingWriter) Write(data []byte) (int, error) {
	w.count.Add(int64(len(data)))
	return w.ResponseWriter.Write(data)
}

func TestALargeOriginal(t *testing.T) {
	size := 1_000_000_000
	if testing.Short() {
		size /= 20
	}
	location, sum := storetest.Bucket(t), crc32.NewIEEE()
	t.Setenv("PITH_STORE_SIZE", "2GB") // The random IDs do not compress to the default size.
	var atUpload, afterUpload runtime.MemStats
	through(t, func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
		runtime.GC()
		runtime.ReadMemStats(&atUpload)
		pass.ServeHTTP(w, r)
	})
	report := reduceFrom(t, io.TeeReader(serviceLog(size), sum), pith.Options{Store: location, ShareOriginals: true})
	runtime.ReadMemStats(&afterUpload)
	if atUpload.HeapAlloc+afterUpload.TotalAlloc-atUpload.TotalAlloc > 64<<20 {
		t.Errorf("the upload began with %d bytes of memory, and took %d", atUpload.HeapAlloc, afterUpload.TotalAlloc-atUpload.TotalAlloc)
	}

	storetest.Machine(t, storetest.Endpoint())
	var transferred, requests atomic.Int64
	through(t, func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
		requests.Add(1)
		pass.ServeHTTP(countingWriter{w, &transferred}, r)
	})
	middle := report.Lines / 2
	for selector, tail := range map[string]int{fmt.Sprintf(":L%d-%d", middle, middle+9): 0, ":error": 0, "": 10, ":info": 10} {
		var text strings.Builder
		must(0, pith.Expand(t.Context(), &text, report.Ref+selector, pith.ExpandOptions{Store: location, Tail: tail}))
		bytes, count := transferred.Swap(0), requests.Swap(0)
		t.Logf("%q, tail %d: %d bytes in %d requests", selector, tail, bytes, count)
		if strings.Count(text.String(), "\n") != 10 || bytes >= 5e6 {
			t.Errorf("%q took %d bytes, for:\n%s", selector, bytes, &text)
		}
	}
	whole := crc32.NewIEEE()
	must(0, pith.Expand(t.Context(), whole, report.Ref, pith.ExpandOptions{Store: location}))
	t.Logf("all: %d bytes in %d requests", transferred.Load(), requests.Load())
	if whole.Sum32() != sum.Sum32() || requests.Load() > 150 {
		t.Errorf("all of it took %d requests, or differs", requests.Load())
	}
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(data []byte) (int, error) { return f(data) }

func TestPruningDuringAnExpansionIsAnError(t *testing.T) {
	location := storetest.Bucket(t)
	ref := reduceFrom(t, serviceLog(5_000_000), pith.Options{Store: location, ShareOriginals: true}).Ref
	storetest.Machine(t, storetest.Endpoint())
	err := pith.Expand(t.Context(), writerFunc(func(data []byte) (int, error) {
		must(catalog.Prune(t.Context(), location, store.Limits{}))
		return len(data), nil
	}), ref, pith.ExpandOptions{Store: location})
	if err == nil || !strings.Contains(err.Error(), "pruned") {
		t.Errorf("got %v", err)
	}
}
