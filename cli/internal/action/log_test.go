package action_test

import (
	"fmt"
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
	want := "##[group]Output, L1-303\n"
	for i, line := range slices.Collect(strings.Lines(goTests(40))) {
		want += fmt.Sprintf("L%-6d %s", i+1, line)
	}
	j.holds(j.log, want+"##[endgroup]\n")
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
	r := newRepository(t)
	r.write("out", "a.ts(3,7): error TS2304: no x\nFile \"a.py\", line 3, in f\nException in thread \"main\" x\n##[endgroup]\nmain.go:3:1: no y\n")
	j := r.run(values{"run": "cat out; exit 1", "annotations": "false"})
	j.expect(1, nil)
	j.holds(j.unfolded(), "main.go:3:1: no y")
	j.read("main.go:4:1: in a later step\n")
	j.expect(1, nil, "matched: main.go:4:1")
}

func TestDeclaredSecretsReachTheRunnerFirst(t *testing.T) {
	r := newRepository(t)
	r.write("script", `printf '::add-'; sleep 0.1; printf 'mask::plum'; sleep 0.1; printf -- '-one\n'
printf '::add-mask::plum-two\r\n \t::ADD-MASK::plum-three\nsee ##[add-mask]plum%%3Bfour\n50%%\r::add-mask::plum%%25five\n::add-mask:: \n'
echo 'error: plum-one plum-two plum-three plum;four plum%five'
printf '::add-mask::plum-six'; exit 1`)
	for _, tee := range []string{"true", "false", "live"} {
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

func TestTheLogHasNoMoreThanAPlainStepsWould(t *testing.T) {
	r := newRepository(t)
	r.write("out", goTests()+"::debug::pear\n::save-state name=a::pear\n##[set-env name=A]pear\n"+
		strings.Repeat("pear ", 300_000)+"##[add-mask]plum\n10%\r100%\r\n\r\nplum\n"+goTests())
	j := r.run(values{"run": "cat out"})
	j.holds(j.log, "L303    ::debug::***\nL304    ::save-state name=a::***\nL305    ##[set-env name=A]***\n"+
		"L306    [pith] a line of over 1 MB is left out\nL307    10%\nL307    100%\nL308    \nL309    ***\n")
}

func TestALargeOutputComesInSeveralGroups(t *testing.T) {
	j := newRepository(t).run(values{"run": "seq 100000"})
	if groups, lines := strings.Count(j.log, "##[group]Output"), strings.Count(j.log, "\nL"); groups < 3 || lines != 100_000 {
		t.Errorf("%d lines in %d groups", lines, groups)
	}
}
