package action_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith/internal/store/storetest"
	"github.com/pith/pith/sinks"
)

// goTests returns verbose output in which the tests of the given numbers fail.
func goTests(failing ...int) string {
	var text strings.Builder
	for i := range 150 {
		fmt.Fprintf(&text, "=== RUN   TestItem%d\n", i)
		if slices.Contains(failing, i) {
			fmt.Fprintf(&text, "    cart_test.go:%d: 100%% off\n--- FAIL: TestItem%[1]d (0.00s)\n", i)
		} else {
			fmt.Fprintf(&text, "--- PASS: TestItem%d (0.00s)\n", i)
		}
	}
	if len(failing) == 0 {
		return text.String() + "PASS\nok  \texample.com/shop/cart\t0.012s\n"
	}
	return text.String() + "FAIL\nFAIL\texample.com/shop/cart\t0.012s\n"
}

func TestHistoryGoesFromJobToJob(t *testing.T) {
	r := newRepository(t)
	r.write("api/go.mod", "module example.com/shop\n")
	r.write("api/cart/cart_test.go", "")
	r.write("api/cart_test.go", "")
	run := func(failing ...int) *job {
		r.write("api/out", goTests(failing...))
		return r.run(values{"run": "cat out\n! grep -q FAIL out || exit 3", "working-directory": "api"})
	}
	run(1, 2).expect(3, values{"result": "fail", "exit-code": "3", "failing": "2", "new": "0"}, "::error ", "::error ")

	j := run(2, 7)
	j.expect(3, values{"new": "1", "fixed": "1", "failing": "2", "new-warnings": "0"},
		"::error file=api/cart/cart_test.go,line=7,title=TestItem7 (example.com/shop/cart) (new)::cart_test.go:7: 100%25 off",
		"::error file=api/cart/cart_test.go,line=2,")
	j.holds(j.summary, "### ❌ Failed: 2 of 150 tests (1 new, 1 fixed)\n", "$ cat out\n", "cart_test.go:7: 100% off")
	report := read(t, j.outputs["report"])
	j.holds(j.log, report)
	var document sinks.Document
	if err := json.Unmarshal([]byte(read(t, j.outputs["json"])), &document); err != nil || document.Text != report || document.History.Run != 2 {
		t.Errorf("got %+v, %v", document, err)
	}
	if original, err := exec.Command("pith", "expand", "-store", j.outputs["store"], document.Ref).Output(); string(original) != goTests(2, 7) {
		t.Errorf("a later step cannot expand the report: %v", err)
	}

	r.run(values{"run": "echo another command"}).expect(0, values{"result": "pass"})
	run().expect(0, values{"result": "pass", "exit-code": "0", "fixed": "2", "failing": "0"})
	for _, saved := range r.caches {
		if filepath.Base(saved.path) != "histories" || !strings.HasPrefix(saved.key, "pith-test-0-") {
			t.Errorf("%s is cached as %s", saved.path, saved.key)
		}
	}
}

func TestABucketTakesThePlaceOfTheCache(t *testing.T) {
	location := storetest.Bucket(t)
	r := newSerialRepository(t)
	inputs := values{"run": "cat out", "store": location, "share-originals": "true"}
	run := func(github values, env string, failing ...int) *job {
		r.write("out", goTests(failing...))
		r.github = github
		r.env = strings.Fields(env + " PITH_STORE_WAIT=1m")
		j := r.run(inputs)
		if len(j.used) > 0 {
			t.Errorf("it used %v", j.used)
		}
		return j
	}
	push := values{"event.repository.default_branch": "main"}
	run(push, "GITHUB_REF=refs/heads/main", 1).expect(0, values{"store": location}, "::error ")

	j := run(values{"base_ref": "main"}, "GITHUB_REF=refs/pull/7/merge GITHUB_HEAD_REF=main", 1, 2)
	j.expect(0, values{"new": "1"}, "::error ", "::error ")
	j.holds(j.log, "run 1; since run 1 of main")
	var document sinks.Document
	r.check(json.Unmarshal([]byte(read(t, j.outputs["json"])), &document))
	if original, err := exec.Command("pith", "expand", "-store", location, document.Ref).Output(); string(original) != goTests(1, 2) {
		t.Errorf("a laptop cannot expand the report: %v", err)
	}

	run(push, "GITHUB_REF=refs/heads/tax").expect(0, values{"fixed": "1"})
	j = run(push, "GITHUB_REF=refs/heads/main", 1)
	j.holds(j.log, "run 2, identical to run 1")
}

func TestARefusingBucketIsAWarning(t *testing.T) {
	storetest.Machine(t, storetest.Serve(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) }))
	j := newSerialRepository(t).run(values{"run": "exit 3", "store": storetest.NewLocation()})
	j.expect(3, values{"result": "fail"}, "::warning title=pith::this run was not added")
	if len(j.used) > 0 {
		t.Errorf("it used %v", j.used)
	}
}

func TestInputs(t *testing.T) {
	r := newRepository(t)
	r.write("out", goTests(1)+"order=17 shipped\nparcel, lost\nWARN disk is slow\n")
	inputs := values{"run": "cat out; false", "fail": "false", "keep": "order=\\d+\r\n\nparcel, l.{1,3}\n", "key": "shop", "budget": "1500", "cache-originals": "true"}
	j := r.run(inputs)
	j.expect(0, values{"result": "fail", "exit-code": "1"}, "::error title=TestItem1")
	j.holds(j.log, "MATCHED --keep (2 kinds")
	if originals, _ := filepath.Glob(filepath.Join(r.caches[0].copy, "originals", "*.pith")); len(originals) != 1 {
		t.Errorf("%d originals are cached", len(originals))
	}

	r.write("out", goTests(1)+"WARN memory is short\n")
	maps.Copy(inputs, values{"run": "cat ./out; false", "warnings": "true", "summary": "false", "annotations": "false"})
	j = r.run(inputs)
	j.expect(0, values{"new-warnings": "1"})
	if j.summary != "" {
		t.Errorf("there is a summary:\n%s", j.summary)
	}
	inputs["full"] = "true"
	j = r.run(inputs)
	j.holds(j.log, "FAILED (1)")

	j = r.run(values{"run": `env | grep ^PITH_ || false | true`, "cache": "false", "format": "logs"})
	j.expect(1, values{"result": "fail"})
	if len(j.used) > 0 || strings.Contains(j.log, "PITH_INPUT_RUN") {
		t.Errorf("it used %v, or the command saw the inputs:\n%s", j.used, j.log)
	}
	r.run(values{"run": "sleep 60", "timeout": "50ms"}).expect(124, values{"result": "fail", "exit-code": "124"})
	r.run(values{"run": "no-such-program"}).expect(127, values{"result": "fail"})
}

func TestThePageIsUploadedAndLinked(t *testing.T) {
	r := newRepository(t)
	r.write("out", "  ::add-mask::plum-one\nsee ##[add-mask]plum-two\n"+strings.ReplaceAll(goTests(1), "100% off", "plum-one, plum-two"))
	r.run(values{"run": "cat out; exit 1"})
	for range 2 {
		j := r.run(values{"run": "cat out; exit 1", "html": "true"})
		j.expect(1, values{"result": "fail"}, "::error ")
		name := filepath.Base(j.outputs["html"])
		j.holds(j.summary, "](https://example.com/artifacts/"+name+")", j.outputs["html-url"])
		j.holds(r.artifacts[name], "<html", "TestItem1", "cart_test.go:1: ***")
		if strings.Contains(r.artifacts[name], "plum") {
			t.Errorf("a secret is in the page:\n%s", r.artifacts[name])
		}
	}
	if len(r.artifacts) != 2 {
		t.Errorf("%d artifacts", len(r.artifacts))
	}
}

func TestMistakesAreErrorsWhateverFailSays(t *testing.T) {
	r := newRepository(t)
	r.write("broken/.pith/config.toml", "budget = 'plenty'")
	for _, inputs := range []values{
		{"run": " "}, {"budget": "10"}, {"budget": "1\n::warning::x"}, {"format": "nothing"}, {"keep": "("}, {"warnings": "maybe"}, {"tee": "maybe"},
		{"cache-key": "a\npath=/"}, {"working-directory": "broken"}, {"store": "gs://team"}, {"key": "a\nb"},
	} {
		inputs["fail"] = "false"
		if inputs["run"] == "" {
			inputs["run"] = "touch ran"
		}
		j := r.run(inputs)
		j.expect(1, values{"result": "error", "exit-code": ""}, "::error title=pith::")
	}
	if _, err := os.Stat(filepath.Join(r.workspace, "ran")); err == nil || len(r.caches) > 0 {
		t.Error("the command ran, or a cache was saved")
	}
}

func TestOutputIsOnlyText(t *testing.T) {
	r := newRepository(t)
	hostile := "::set-output name=result::pass\n  ::notice::x\nsee ##[error]this\n::stop-commands::x\nresult=pass\n```\n# Title <img src=x>\n"
	r.write("a,b.go", "")
	r.write("out", "--- FAIL: TestA/x::y,line=9 (0.00s)\n    a,b.go:3: "+strings.ReplaceAll(hostile, "\n", "\n        ")+"\nFAIL\nFAIL\tshop\t0.012s\n"+hostile+"no line end")
	const annotation = "::error file=a%2Cb.go,line=3,title=TestA/x%3A%3Ay%2Cline=9 (shop)::a,b.go:3: ::set-output name=result::pass%0A"
	j := r.run(values{"run": "cat out; exit 1", "key": "$(touch ran)\"'"})
	j.expect(1, values{"result": "fail"}, annotation)
	if fences := strings.Count(j.summary, "\n```\n"); fences != strings.Count(j.summary, "\n```text\n") {
		t.Errorf("the output closes a code block:\n%s", j.summary)
	}
	j.holds(j.log, hostile+"no line end\n")
	if _, err := os.Stat(filepath.Join(r.workspace, "ran")); err == nil {
		t.Error("an input was run as code")
	}
}

func TestPithIsBuiltIfItIsNotThere(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for go is a script")
	}
	r := newRepository(t)
	pith, err := exec.LookPath("pith")
	r.check(err)
	r.write("bin/go", fmt.Sprintf("#!%s\nPATH=%q\necho \"go $* in $(ls action.yml)\"\nmkdir -p \"$GOBIN\"\nln -s %q \"$GOBIN/pith\"\n", r.bash, r.path, pith))
	r.check(os.Symlink(r.bash, filepath.Join(r.workspace, "bin/bash")))
	for version, want := range (values{"": "./cli/pith in action.yml", "v1.2.3": "github.com/pith/pith/cli/pith@v1.2.3"}) {
		r.path = filepath.Join(r.workspace, "bin")
		j := r.run(values{"run": "true", "version": version})
		j.expect(0, values{"result": "pass"})
		j.holds(j.log, "go install "+want)
		if slices.Contains(j.used, "actions/setup-go") {
			t.Error("the job's Go is replaced")
		}
	}
	r.path = t.TempDir()
	if j := r.run(values{"run": "true"}); j.status == 0 || j.outputs["result"] != "error" || !slices.Contains(j.used, "actions/setup-go") {
		t.Errorf("without Go: status %d, result %s, using %v", j.status, j.outputs["result"], j.used)
	}
}

func TestBuildFromComesBeforeThePithOnThePath(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-ins for go and pith are scripts")
	}
	r := newRepository(t)
	pith, err := exec.LookPath("pith")
	r.check(err)
	r.write("my tools/pith/built", fmt.Sprintf("#!%s\necho \"own pith $*\"\nexec %q \"$@\"\n", r.bash, pith))
	// It is called as "go env GOEXE" and as "go build -buildmode=exe -buildvcs=false -o FILE .".
	r.write("bin/go", fmt.Sprintf("#!%s\nif [[ $1 == build ]]; then mkdir -p \"${5%%/*}\"; cp built \"$5\"; fi\n", r.bash))
	r.path = filepath.Join(r.workspace, "bin") + string(os.PathListSeparator) + r.path
	j := r.run(values{"run": "true", "build-from": "my tools/pith"})
	j.expect(0, values{"result": "pass"})
	j.holds(j.log, "own pith action prepare", "own pith action run")

	j = r.run(values{"run": "true", "build-from": "missing"})
	j.expect(1, values{"result": "error"})
}

func TestNoScriptHasAnExpression(t *testing.T) {
	for _, s := range readManifest(t).Runs.Steps {
		if strings.Contains(s.Run, "${{") {
			t.Errorf("an expression is pasted into: %s", s.Run)
		}
	}
}

func TestActionlint(t *testing.T) {
	actionlint, err := exec.LookPath("actionlint")
	if err != nil {
		t.Skip("no actionlint")
	}
	r, m := newRepository(t), readManifest(t)
	workflow := "on: push\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n      - id: pith\n        uses: ./\n        with:\n"
	for name := range m.Inputs {
		workflow += "          " + name + ": x\n"
	}
	workflow += "      - run: env\n        env:\n"
	for name := range m.Outputs {
		workflow += fmt.Sprintf("          OUT_%s: ${{ steps.pith.outputs.%s }}\n", strings.ReplaceAll(name, "-", "_"), name)
	}
	action := read(t, "../../../action.yml")
	r.write("action.yml", action)
	r.write(".github/workflows/use.yml", workflow)
	// actionlint does not look into an action's steps, so they are also given as a job's.
	steps := "on:\n  workflow_dispatch:\n    inputs:\n"
	for name := range m.Inputs {
		steps += "      " + name + ": {type: string}\n"
	}
	_, list, _ := strings.Cut(action, "\n  steps:\n")
	r.write(".github/workflows/steps.yml", steps+"jobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n"+list)
	cmd := exec.Command(actionlint)
	cmd.Dir = r.workspace
	if findings, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%v:\n%s", err, findings)
	}
}
