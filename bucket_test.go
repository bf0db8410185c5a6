package pith_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/internal/catalog"
	"github.com/pith/pith/internal/store/storetest"
	_ "github.com/pith/pith/sinks/s3store"
)

// These tests use stand-ins. Those with a real server are in internal/store/needs-s3-server.

func answering(status int, code string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.WriteHeader(status)
		_, _ = fmt.Fprintf(w, "<Error><Code>%s</Code><Message>%s, %s</Message></Error>", code, r.Header.Get("Authorization"), storetest.SecretKey)
	}
}

func silent(_ http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	<-r.Context().Done()
}

// reduceWithTrouble wants the usual report, and notices that hold part and no credentials.
func reduceWithTrouble(t *testing.T, options pith.Options, part string) {
	t.Helper()
	options.Store = storetest.NewLocation()
	options.Key = "shop"
	report := reduceAnyhow(t, failingTests("TestA"), options)
	notices := strings.Join(report.Notices, "\n")
	if !strings.Contains(notices, part) || strings.Contains(notices, storetest.AccessKey) || strings.Contains(notices, storetest.SecretKey) {
		t.Errorf("want %q in the notices:\n%s", part, notices)
	}
	if !strings.Contains(report.Text, "TestA") || !strings.Contains(expanded(t, report.Ref+":fail", pith.ExpandOptions{Store: options.Store}), "TestA") {
		t.Errorf("the report is:\n%s", report.Text)
	}
}

func TestABucketInTroubleCostsAWarning(t *testing.T) {
	for part, server := range map[string]http.HandlerFunc{
		"answered 403 InvalidAccessKeyId": answering(http.StatusForbidden, "InvalidAccessKeyId"),
		"answered 503 SlowDown":           answering(http.StatusServiceUnavailable, "SlowDown"),
		"does not exist":                  answering(http.StatusNotFound, "NoSuchBucket"),
		"set AWS_REGION":                  answering(http.StatusMovedPermanently, "PermanentRedirect"),
		"cannot be reached":               func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
	} {
		t.Run(part, func(t *testing.T) {
			endpoint := storetest.Serve(t, server)
			storetest.Machine(t, endpoint)
			t.Setenv("AWS_ENDPOINT_URL", strings.Replace(endpoint, "//", "//"+storetest.AccessKey+":"+storetest.SecretKey+"@", 1))
			reduceWithTrouble(t, pith.Options{ShareOriginals: true}, part)
			if _, err := catalog.Histories(t.Context(), storetest.NewLocation()); err == nil || !strings.Contains(err.Error(), part) {
				t.Errorf("listing the histories: %v", err)
			}
		})
	}
}

func TestASilentBucketIsWaitedForOnce(t *testing.T) {
	storetest.Machine(t, storetest.Serve(t, func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.URL.Path, "/histories/") {
			t.Error("the upload used up the wait, and yet the history is asked for")
		}
		silent(w, r)
	}))
	t.Setenv("PITH_STORE_WAIT", "50ms")
	reduceWithTrouble(t, pith.Options{ShareOriginals: true}, "was too slow (the wait is 50ms)")
}

func TestAServerThatIgnoresAConditionGetsNoHistory(t *testing.T) {
	for ignored, honoured := range map[string]string{"If-Match": "If-None-Match", "If-None-Match": "If-Match"} {
		storetest.Machine(t, storetest.Serve(t, func(w http.ResponseWriter, r *http.Request) {
			switch {
			case r.Method != http.MethodPut:
				answering(http.StatusNotFound, "NoSuchKey")(w, r)
			case !strings.HasSuffix(r.URL.Path, "/pith.probe"):
				t.Errorf("%s was written", r.URL.Path)
			case r.Header.Get(honoured) != "":
				answering(http.StatusPreconditionFailed, "PreconditionFailed")(w, r)
			}
		}))
		reduceWithTrouble(t, pith.Options{}, "does not honour conditional writes ("+ignored+")")
	}
}

func TestAServerThatRefusesEveryConditionIsGivenUpOn(t *testing.T) {
	var writes atomic.Int32
	storetest.Machine(t, storetest.Serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPut {
			answering(http.StatusNotFound, "NoSuchKey")(w, r)
			return
		}
		writes.Add(1)
		answering(http.StatusPreconditionFailed, "PreconditionFailed")(w, r)
	}))
	reduceWithTrouble(t, pith.Options{}, "not added to its history")
	if writes.Load() > 10 {
		t.Errorf("it took %d writes", writes.Load())
	}
}

func TestTroubleWithCredentials(t *testing.T) {
	start := func(t *testing.T) {
		t.Helper()
		unwanted := storetest.Serve(t, func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was asked for", r.URL) })
		storetest.Machine(t, unwanted)
		storetest.Unset(t, "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY")
		t.Setenv("AWS_EC2_METADATA_SERVICE_ENDPOINT", unwanted)
	}
	t.Run("no role is looked for beside a custom endpoint", func(t *testing.T) {
		start(t)
		storetest.Unset(t, "AWS_EC2_METADATA_DISABLED")
		reduceWithTrouble(t, pith.Options{}, "needs credentials")
	})
	t.Run("a source that hangs", func(t *testing.T) {
		start(t)
		t.Setenv("AWS_CONTAINER_CREDENTIALS_FULL_URI", storetest.Serve(t, func(w http.ResponseWriter, _ *http.Request) {
			<-t.Context().Done()
			w.WriteHeader(http.StatusForbidden)
		}))
		t.Setenv("PITH_STORE_WAIT", "50ms")
		reduceWithTrouble(t, pith.Options{}, "was too slow")
	})
	t.Run("a process that prints them wrongly", func(t *testing.T) {
		start(t)
		if err := os.WriteFile(os.Getenv("AWS_CONFIG_FILE"), []byte("[default]\ncredential_process = echo "+storetest.SecretKey+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		reduceWithTrouble(t, pith.Options{}, "needs credentials")
	})
}

func TestABadLocationIsRefusedWithoutQuotingIt(t *testing.T) {
	for _, location := range []string{"s3://", "s3://me:hush@team/ci", "s3://me:hu/sh@team", "https://me:hush@host/team", "gs://team", "s3://team/a/../b", "s3://team//a", "s3://team/a?secret=hush"} {
		_, lookup := pith.History(t.Context(), location, "shop")
		for _, err := range []error{lookup, pith.Options{Store: location}.Validate()} {
			if !errors.As(err, new(*pith.UsageError)) || strings.Contains(err.Error(), "me:hu") || strings.Contains(err.Error(), "hush") {
				t.Errorf("%s: %v", location, err)
			}
		}
	}
}
