package action_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestTheLogKeepsTheOutputForReferences(t *testing.T) {
	r := newRepository(t)
	r.write("out", goTests(40))
	j := r.run(values{"run": "cat out; exit 1"})
	j.expect(1, nil, "::error title=TestItem40")
	j.holds(j.log, "##[group]Output\n"+goTests(40)+"##[endgroup]\n")
	if got := j.unfolded(); !strings.HasPrefix(got, read(t, j.outputs["report"])) {
		t.Errorf("the reader first sees:\n%s", got)
	}
	selector := regexp.MustCompile(`TestItem40 .*:(g\d+)\]`).FindStringSubmatch(j.summary)[1]
	j.holds(j.summary, "| `"+selector+"` | `L81` |")

	j = r.run(values{"run": "cat out; exit 1", "tee": "false", "full": "true"})
	j.expect(1, nil, "::error title=TestItem40")
	if strings.Contains(j.log, "TestItem41") || strings.Contains(j.summary, "in the log") {
		t.Errorf("without tee:\n%s\n%s", j.log, j.summary)
	}
}

func TestMatchersSeeNothingButStay(t *testing.T) {
	const found = "a.ts(3,7): error TS2304: no x\na.cs(3,7): error CS1002: no x\na.js: line 3, col 7, no x\n  3:7  error  no x\n" +
		"File \"a.py\", line 3, in f\nException in thread \"main\" x\nmain.go:3:1: no y\n"
	r := newRepository(t)
	r.write("out", found)
	r.temp = filepath.Join(r.workspace, "_temp")
	r.write("_actions/actions/setup-go/v6/matchers.json", "")
	r.write("_actions/actions/setup-node/v6/.github/tsc.json", "")
	cache := filepath.Join(r.workspace, "_tool")
	r.env = []string{"RUNNER_TOOL_CACHE=" + cache}
	run := func() *job {
		j := r.run(values{"run": "cat out; exit 1", "annotations": "false", "full": "true"})
		j.expect(1, nil)
		j.holds(j.unfolded(), "main.go:3:1: no y")
		j.read(found) // A later step.
		return j
	}
	run().expect(1, nil, "matched: a.ts")
	r.path += string(os.PathListSeparator) + filepath.Join(cache, "go", "1.26.0", "x64", "bin")
	run().expect(1, nil, "matched: a.ts", "matched: main.go")
}

func TestDeclaredSecretsReachTheRunnerFirst(t *testing.T) {
	r := newRepository(t)
	r.write("script", `printf '::add-'; sleep 0.1; printf 'mask::plum'; sleep 0.1; printf -- '-one\n'
printf '::add-mask::plum-two\r\n \t::ADD-MASK::plum-three\nsee ##[add-mask]plum%%3Bfour\n50%%\r::add-mask::plum%%25five\n::add-mask:: \n'
echo 'error: plum-one plum-two plum-three plum;four plum%five'
printf '::add-mask::plum-six'; exit 1`)
	for _, tee := range []string{"true", "false"} {
		j := r.run(values{"run": "bash script", "tee": tee})
		j.expect(1, nil, "::error ")
		if want := []string{"plum-one", "plum-two", "plum-three", "plum;four", "plum%five", "plum-six"}; !slices.Equal(j.masks, want) {
			t.Errorf("the runner masks %q", j.masks)
		}
		if all := j.log + j.summary + read(t, j.outputs["json"]); strings.Contains(all, "plum") {
			t.Errorf("a secret is in:\n%s", all)
		}
	}
}

func TestTheLogHasEveryLineButASecret(t *testing.T) {
	r := newRepository(t)
	long := strings.Repeat("pear ", 600_000)
	r.write("out", long+"\n::debug::pear\n"+long+"##[add-mask]plum\n10%\r100%\r\nplum\n"+goTests())
	j := r.run(values{"run": "cat out"})
	if !strings.Contains(j.log, "Output\n"+long+"\n::debug::pear\npear ") || !strings.Contains(j.log, "::add-mask::***\n10%\n100%\n***\n") {
		t.Errorf("the log has:\n%s", strings.ReplaceAll(j.log, "pear ", ""))
	}
}
