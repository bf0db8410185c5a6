package fleet_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/pith/pith"
	"github.com/pith/pith/internal/catalog"
	"github.com/pith/pith/internal/store"
	"github.com/pith/pith/internal/store/storetest"
	"github.com/pith/pith/server"
	"github.com/pith/pith/sinks"
)

func TestBucket(t *testing.T) {
	storetest.TestBackend(t, func(t *testing.T) store.Backend {
		t.Helper()
		return must(store.NewBucket(t.Context(), must(store.ParseAddress(storetest.Bucket(t)))))
	})
}

func TestCommands(t *testing.T) {
	location := storetest.Bucket(t)
	testscript.Run(t, testscript.Params{Dir: "testdata", Setup: func(env *testscript.Env) error {
		for _, variable := range os.Environ() {
			if strings.HasPrefix(variable, "AWS_") || strings.HasPrefix(variable, "PITH_STORE_") {
				env.Vars = append(env.Vars, variable)
			}
		}
		env.Setenv("PITH_STORE", location+filepath.Base(env.WorkDir))
		env.Setenv("HOME", filepath.Join(env.WorkDir, "home"))
		return nil
	}})
}

func TestSixteenProcessesGetEveryRunNumberOnce(t *testing.T) {
	const processes, runs = 16, 10
	location := storetest.Bucket(t)
	if !testing.Short() {
		t.Setenv("PITH_STORE_WAIT", "") // A crowd must not be taken for a slow bucket.
	}
	var (
		machines sync.WaitGroup
		numbers  [processes * runs]int
	)
	for machine := range processes {
		home := t.TempDir()
		machines.Go(func() {
			for run := range runs {
				cmd := exec.Command("pith", "reduce", "-json", "-store", location, "-key", "shop", "-branch", "main", "-share-originals")
				cmd.Env = append(os.Environ(), "HOME="+home, "XDG_CACHE_HOME="+home)
				cmd.Stdin = strings.NewReader(goTests(fmt.Sprintf("TestItem%d", machine)))
				var report sinks.Document
				out, err := cmd.Output()
				if err := errors.Join(err, json.Unmarshal(out, &report)); err != nil || report.Warning != "" {
					t.Errorf("%v: %s", err, out)
					return
				}
				numbers[machine*runs+run] = report.History.Run
			}
		})
	}
	machines.Wait()
	slices.Sort(numbers[:])
	for i, number := range numbers {
		if number != i+1 {
			t.Fatalf("the run numbers are %v", numbers)
		}
	}
	if last := must(catalog.BranchHistory(t.Context(), location, "shop", "main")).Last().Number; last != len(numbers) {
		t.Errorf("the history ends with run %d", last)
	}
}

func TestAReferenceExpandsOnAnotherReplica(t *testing.T) {
	location := storetest.Bucket(t)
	// ask puts a request to a new replica on a new machine.
	ask := func(share bool, method, path, body string) string {
		storetest.Machine(t, storetest.Endpoint())
		t.Setenv("GITHUB_REF", "refs/heads/where-the-service-runs")
		replica := storetest.Serve(t, must(server.Handler(server.Config{Store: location, ShareOriginals: share})).ServeHTTP)
		response, err := http.DefaultClient.Do(must(http.NewRequest(method, replica+path, strings.NewReader(body))))
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = response.Body.Close() }()
		return string(must(io.ReadAll(response.Body)))
	}
	for i, share := range []bool{true, false} {
		var report sinks.Document
		input := goTests(fmt.Sprintf("TestItem%d", i))
		if err := json.Unmarshal([]byte(ask(share, http.MethodPost, "/reduce?key=shop", input)), &report); err != nil || report.History.Run != i+1 {
			t.Fatalf("%v: %+v", err, report)
		}
		if got := ask(false, http.MethodGet, "/expand/"+report.Ref, ""); (got == input) != share {
			t.Errorf("shared: %v; expands to %s", share, got)
		}
	}
	if got := ask(false, http.MethodGet, "/runs", ""); strings.Contains(got, "branch") || !strings.Contains(got, `"runs":2`) {
		t.Errorf("the histories are %s", got)
	}
}

func TestOnlyReferencesThatExpandHereArePrinted(t *testing.T) {
	for _, share := range []bool{true, false} {
		options := pith.Options{Store: storetest.Bucket(t), Key: "shop", ShareOriginals: share}
		first := reduce(t, goTests("TestA", "TestB"), options)
		if fixed := reduce(t, goTests("TestB"), options).Changes.Fixed[0]; !strings.HasPrefix(fixed.Ref, first.Ref) {
			t.Errorf("on the same machine: %+v", fixed)
		}
		if uploaded := len(storetest.Objects(t, storetest.Endpoint(), options.Store+"/originals")); (uploaded > 0) != share {
			t.Errorf("shared: %v; %d originals are in the bucket", share, uploaded)
		}
		storetest.Machine(t, storetest.Endpoint())
		fixed := reduce(t, goTests(), options).Changes.Fixed[0]
		if text, _ := expand(t, options.Store, fixed.Ref); (fixed.Ref != "") != share || strings.Contains(text, "TestB") != share {
			t.Errorf("shared: %v; %+v expands to %q", share, fixed, text)
		}
	}
}

func TestAReaderIsComparedButNotRecorded(t *testing.T) {
	options := pith.Options{Store: storetest.Bucket(t), Key: "shop", Branch: "main"}
	reduce(t, goTests("TestA"), options)
	t.Setenv("AWS_ACCESS_KEY_ID", storetest.ReaderKey)
	options.Branch = "pr:7"
	options.Base = "main"
	options.ShareOriginals = true
	report := reduce(t, goTests("TestA", "TestB"), options, "work only on this machine", "not added to its history: the bucket "+options.Store+" answered 403 AccessDenied")
	if text, err := expand(t, options.Store, report.Changes.New[0].Ref); !strings.Contains(text, "TestB") {
		t.Errorf("got %q, %v", text, err)
	}
}

func TestAMissingBucketIsNotAnEmptyStore(t *testing.T) {
	storetest.Bucket(t)
	t.Setenv("AWS_ACCESS_KEY_ID", storetest.ReaderKey)
	if _, err := expand(t, "s3://no-such-bucket", "0123456789ab"); errors.Is(err, pith.ErrNotFound) || !strings.Contains(err.Error(), "does not exist") {
		t.Error(err)
	}
}

func TestPruningStaysUnderItsPrefix(t *testing.T) {
	location := storetest.Bucket(t)
	others := []string{location + "-2", location + "/originals", strings.TrimSuffix(location, "/ci")}
	refs := map[string]string{}
	for _, place := range append(others, location) {
		refs[place] = reduce(t, goTests("TestA"), pith.Options{Store: place, Key: "shop", ShareOriginals: true}).Ref
	}
	notes := strings.TrimPrefix(location, "s3://"+storetest.BucketName+"/") + "/originals/notes.pith"
	must(storetest.Client(storetest.Endpoint()).PutObject(t.Context(), &s3.PutObjectInput{Bucket: aws.String(storetest.BucketName), Key: &notes, Body: strings.NewReader("mine")}))
	if pruned := must(catalog.Prune(t.Context(), location, store.DefaultLimits())); pruned.Kept != 1 || pruned.Removed != 0 {
		t.Errorf("within the limits: %+v", pruned)
	}
	if pruned := must(catalog.Prune(t.Context(), location, store.Limits{})); pruned.Kept != 0 || pruned.Removed != 1 {
		t.Errorf("past them: %+v", pruned)
	}
	if _, err := expand(t, location, refs[location]); !errors.Is(err, pith.ErrNotFound) {
		t.Errorf("the pruned original: %v", err)
	}
	storetest.Machine(t, storetest.Endpoint())
	for _, place := range others {
		must(expand(t, place, refs[place]))
	}
	if left := storetest.Objects(t, storetest.Endpoint(), location); !slices.Contains(left, "originals/notes.pith") {
		t.Errorf("left are %v", left)
	}
	must(catalog.BranchHistory(t.Context(), location, "shop", ""))
}
