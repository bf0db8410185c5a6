package fleet_test

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/internal/catalog"
	"github.com/pith/pith/internal/history"
	"github.com/pith/pith/internal/store"
	"github.com/pith/pith/internal/store/storetest"
)

// through sends the machine's requests to handle, before the server.
func through(t *testing.T, handle func(w http.ResponseWriter, r *http.Request, pass http.Handler)) {
	t.Helper()
	t.Setenv("AWS_ENDPOINT_URL", storetest.Proxy(t, storetest.Endpoint(), handle))
}

func writesHistory(r *http.Request) bool {
	return r.Method == http.MethodPut && strings.HasSuffix(r.URL.Path, ".json")
}

func TestALostAnswerCountsARunOnce(t *testing.T) {
	for _, c := range []struct {
		name    string
		arrives bool
		// between is how many other runs come before the next try.
		between int
		run     int
		notices []string
	}{
		{name: "the request is lost", run: 2},
		{name: "the request is lost, and another run comes", between: 1, run: 3},
		{name: "the answer is lost", arrives: true, run: 2},
		{name: "the answer is lost, and other runs come", arrives: true, between: 3, run: 2},
		{name: "too many come to tell", arrives: true, between: 256, run: 2, notices: []string{"may be missing"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			options := pith.Options{Store: storetest.Bucket(t), Key: "shop", NoStore: true}
			reduce(t, goTests(), options)
			var struck atomic.Bool
			through(t, func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
				if r.Method == http.MethodHead {
					w.WriteHeader(http.StatusNotFound)
					return // So the run waits for its answer, however long the others take.
				}
				if !writesHistory(r) || struck.Swap(true) {
					pass.ServeHTTP(w, r)
					return
				}
				if c.arrives {
					pass.ServeHTTP(httptest.NewRecorder(), r)
				}
				for range c.between {
					reduce(t, goTests(), options)
				}
				panic(http.ErrAbortHandler)
			})
			changes := reduce(t, goTests("TestA"), options, c.notices...).Changes
			last := must(catalog.BranchHistory(t.Context(), options.Store, "shop", "")).Last().Number
			if changes.Run != c.run || len(changes.New) != 1 || last != 2+c.between {
				t.Errorf("run %d of %d, with %v new", changes.Run, last, changes.New)
			}
		})
	}
}

func TestAQueuedWriteIsNotWaitedForOnceItIsOvertaken(t *testing.T) {
	for _, queued := range []string{".json", ".pith", ".probe"} {
		options := pith.Options{Store: storetest.Bucket(t), Key: "shop", ShareOriginals: true}
		var struck atomic.Bool
		through(t, func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
			if r.Method != http.MethodPut || !strings.HasSuffix(r.URL.Path, queued) || struck.Swap(true) {
				pass.ServeHTTP(w, r)
				return
			}
			_, _ = io.Copy(io.Discard, r.Body)
			reduce(t, goTests("TestA"), options)
			<-r.Context().Done()
		})
		reduce(t, goTests("TestA"), options)
	}
}

func TestAServerThatStopsHonouringConditionsGetsNoHistory(t *testing.T) {
	options := pith.Options{Store: storetest.Bucket(t), Key: "shop"}
	var ignoring atomic.Bool
	through(t, func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
		if !ignoring.Load() || r.Method != http.MethodPut {
			pass.ServeHTTP(w, r)
		} else if writesHistory(r) {
			t.Error("the history was written")
		}
	})
	reduce(t, goTests(), options)
	ignoring.Store(true)
	if changes := reduce(t, goTests("TestA"), options, "does not honour conditional writes").Changes; len(changes.New) != 1 {
		t.Errorf("it was not compared: %+v", changes)
	}
}

func TestARunTakesTwoRoundTripsAndRemovesNothing(t *testing.T) {
	options := pith.Options{Store: storetest.Bucket(t), Key: "shop"}
	reduce(t, goTests(), options)
	storetest.Machine(t, storetest.Endpoint()) // A new machine prunes at its first run.
	var (
		mutex    sync.Mutex
		requests []string
		both     = make(chan struct{})
	)
	through(t, func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
		mutex.Lock()
		requests = append(requests, r.Method+" "+r.URL.Path[strings.LastIndex(r.URL.Path, "/histories/")+1:])
		if len(requests) == 2 {
			close(both)
		}
		mutex.Unlock()
		select {
		case <-both: // The first two do not wait for each other.
			pass.ServeHTTP(w, r)
		case <-r.Context().Done():
		}
	})
	reduce(t, goTests("TestA"), options)
	mutex.Lock()
	defer mutex.Unlock()
	file := store.HistoryFile(history.Name{Key: "shop"})
	slices.Sort(requests[:2])
	if !slices.Equal(requests, []string{"GET " + file, "PUT histories/pith.probe", "PUT " + file}) {
		t.Errorf("the requests were %q", requests)
	}
}

func TestHistoriesAreListedInPagesAndFetchedTogether(t *testing.T) {
	const count = 1003 // A page has 1,000.
	location := storetest.Bucket(t)
	bucket := must(store.NewBucket(t.Context(), must(store.ParseAddress(location))))
	reduce(t, goTests(), pith.Options{Store: location, Key: "0"})
	data, _, _ := bucket.Load(t.Context(), store.HistoryFile(history.Name{Key: "0"}))
	for i := 1; i < count; i++ {
		must(0, bucket.Swap(t.Context(), store.HistoryFile(history.Name{Key: strconv.Itoa(i)}), "", data))
	}
	var open atomic.Int32
	several := make(chan struct{})
	through(t, func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
		if strings.HasSuffix(r.URL.Path, ".json") {
			if open.Add(1) == 4 {
				close(several)
			}
			select {
			case <-several:
			case <-r.Context().Done():
			}
		}
		pass.ServeHTTP(w, r)
	})
	if list := must(catalog.Histories(t.Context(), location)); len(list.Histories) != count {
		t.Errorf("%d are listed, and %v", len(list.Histories), list.Unreadable)
	}
}

// A tripwire calls trip once, when that many bytes have been read.
type tripwire struct {
	io.ReadCloser
	after int
	trip  func()
}

func (r *tripwire) Read(buffer []byte) (int, error) {
	n, err := r.ReadCloser.Read(buffer)
	r.after -= n
	if r.after <= 0 {
		r.trip()
	}
	return n, err
}

func TestAnUploadThatIsCutOffLeavesNothing(t *testing.T) {
	own := must(storetest.StartServer(t.Context()))
	defer own.Close()
	input := string(must(io.ReadAll(serviceLog(50_000_000))))
	for name, killsServer := range map[string]bool{"the connection breaks": false, "the server is killed": true} {
		t.Run(name, func(t *testing.T) {
			kill := sync.OnceFunc(own.Kill)
			storetest.Machine(t, storetest.Proxy(t, own.URL, func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
				body := r.Body
				// Past SeaweedFS's first chunks, and whatever the sockets hold.
				r.Body = &tripwire{body, 24 << 20, func() {
					if killsServer {
						kill()
					} else {
						_ = body.Close()
					}
				}}
				pass.ServeHTTP(w, r)
			}))
			options := pith.Options{Store: storetest.NewLocation(), ShareOriginals: true}
			report := reduce(t, input, options, "the original was not shared")
			if want := reduce(t, input, pith.Options{Store: t.TempDir()}).Text; report.Text != want {
				t.Errorf("got:\n%s\nwant:\n%s", report.Text, want)
			}
			if must(expand(t, options.Store, report.Ref)) != input {
				t.Error("the reference does not work on this machine")
			}
			if killsServer {
				must(0, own.Start(t.Context()))
			}
			storetest.Machine(t, own.URL)
			if _, err := expand(t, options.Store, report.Ref); !errors.Is(err, pith.ErrNotFound) || storetest.Objects(t, own.URL, options.Store) != nil {
				t.Errorf("on another machine: %v", err)
			}
		})
	}
}
