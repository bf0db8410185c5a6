package sim_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pith/pith"
	"github.com/pith/pith/internal/sim/inputs"
	"github.com/pith/pith/server"
	"github.com/pith/pith/sinks"
)

const serviceClients = 64

func generated(name string, size int, seed uint64) []byte {
	all := inputs.All()
	return all[slices.IndexFunc(all, func(in inputs.Input) bool { return in.Name == name })].Bytes(size, seed)
}

func startService(tb testing.TB) *httptest.Server {
	tb.Helper()
	handler, err := server.Handler(server.Config{Store: tb.TempDir()})
	if err != nil {
		tb.Fatal(err)
	}
	service := httptest.NewServer(handler)
	service.Client().Transport.(*http.Transport).MaxIdleConnsPerHost = serviceClients
	tb.Cleanup(service.Close)
	return service
}

func bodyOf(response *http.Response, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s: %s", response.Status, body)
	}
	return body, err
}

func post(service *httptest.Server, query string, input io.Reader) (document sinks.Document, _ error) {
	body, err := bodyOf(service.Client().Post(service.URL+"/reduce?"+query, "text/plain", input)) //nolint:bodyclose // bodyOf closes it.
	if err == nil {
		err = json.Unmarshal(body, &document)
	}
	return document, err
}

// BenchmarkServeStream reduces a log of 1 GB through the library and as one
// chunked POST. The client shares the process, and so the cores and the heap.
func BenchmarkServeStream(b *testing.B) {
	const blockSize, blocks = 4_000_000, 250
	block, service, store := generated("logs", blockSize, 1), startService(b), b.TempDir()
	measure := func(name string, reduce func(io.Reader) (int64, error)) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(blocks * len(block)))
			var peak uint64
			for b.Loop() {
				parts := make([]io.Reader, 0, 2*blocks)
				for range blocks {
					parts = append(parts, bytes.NewReader(block), heapProbe{&peak})
				}
				if size, err := reduce(io.MultiReader(parts...)); err != nil || size != int64(blocks*len(block)) {
					b.Fatal(size, err)
				}
			}
			b.ReportMetric(float64(peak)/1e6, "peak-heap-MB")
		})
	}
	measure("library", func(input io.Reader) (int64, error) {
		report, err := pith.Reduce(b.Context(), input, pith.Options{Store: store})
		if err != nil {
			return 0, err
		}
		return report.Bytes, nil
	})
	measure("http", func(input io.Reader) (int64, error) {
		document, err := post(service, "", input)
		return document.Input.Bytes, err
	})
}

// A heapProbe is an empty input that notes the heap's size when it is reached.
type heapProbe struct{ peak *uint64 }

func (p heapProbe) Read([]byte) (int, error) {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	*p.peak = max(*p.peak, stats.HeapInuse)
	return 0, io.EOF
}

// BenchmarkServeClients has 64 clients reduce, expand and read a history in a
// loop. Give it -benchtime 30s for a soak.
func BenchmarkServeClients(b *testing.B) { serveClients(b, b.N) }

func TestServeClients(t *testing.T) { serveClients(t, 2*serviceClients) }

func serveClients(tb testing.TB, rounds int) {
	tb.Helper()
	service := startService(tb)
	before := runtime.NumGoroutine()
	var (
		clients sync.WaitGroup
		started atomic.Int64
	)
	for client := range serviceClients {
		clients.Go(func() {
			input := generated([]string{"logs", "gotest-json"}[client%2], 100_000, uint64(client))
			for run := 1; started.Add(1) <= int64(rounds); run++ {
				if err := clientRound(service, fmt.Sprint("client-", client), run, input); err != nil {
					tb.Errorf("client %d, run %d: %v", client, run, err)
					return
				}
			}
		})
	}
	clients.Wait()
	// With the service still up, so that its shutdown hides no leak.
	for deadline := time.Now().Add(time.Minute); runtime.NumGoroutine() > before; time.Sleep(10 * time.Millisecond) {
		service.Client().CloseIdleConnections()
		if time.Now().After(deadline) {
			tb.Fatalf("%d goroutines, and %d before", runtime.NumGoroutine(), before)
		}
	}
}

func clientRound(service *httptest.Server, key string, run int, input []byte) error {
	document, err := post(service, "key="+key, bytes.NewReader(input))
	if err != nil {
		return err
	}
	if document.Warning != "" || document.History.Run != run {
		return fmt.Errorf("got %+v", document)
	}
	original, err := bodyOf(service.Client().Get(service.URL + "/expand/" + document.Ref)) //nolint:bodyclose // bodyOf closes it.
	if err != nil {
		return err
	}
	if !bytes.Equal(original, input) {
		return fmt.Errorf("%s is not this client's input", document.Ref)
	}
	_, err = bodyOf(service.Client().Get(service.URL + "/runs/" + key)) //nolint:bodyclose // bodyOf closes it.
	return err
}
