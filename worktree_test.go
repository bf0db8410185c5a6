package pith_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/internal/project"
)

// reduceFrom reduces verbose go test output, with results such as "FAIL: TestA".
func reduceFrom(t *testing.T, location string, origin project.Origin, results ...string) *pith.Report {
	t.Helper()
	output, verdict := "", "PASS\nok  "
	for _, result := range results {
		status, name, _ := strings.Cut(result, ": ")
		output += fmt.Sprintf("=== RUN   %s\n    shop_test.go:3: no stock\n--- %s (0.00s)\n", name, result)
		if status == "FAIL" {
			verdict = "FAIL\nFAIL"
		}
	}
	input := strings.NewReader(output + verdict + "\texample.test/shop\t0.012s\n")
	report, err := pith.Reduce(project.WithOrigin(t.Context(), &origin), input, pith.Options{Store: location, Key: "shop: " + origin.Command})
	if err != nil || len(report.Notices) > 0 {
		t.Errorf("%v: %+v", err, report)
	}
	return report
}

func TestOnlyChangesThatTheFilesDoNotExplainAreFlaky(t *testing.T) {
	clean := func(commit string, files uint64) *project.Snapshot {
		return &project.Snapshot{Commit: commit, Tracked: files}
	}
	edited := func(commit string, files uint64) *project.Snapshot {
		return &project.Snapshot{Commit: commit, Tracked: files, Modified: files}
	}
	for name, c := range map[string]struct {
		states           [4]*project.Snapshot
		ci, flaky, still bool
	}{
		"unknown":               {flaky: true},
		"untouched":             {states: [4]*project.Snapshot{edited("a", 1), edited("a", 1), edited("a", 1), edited("a", 1)}, flaky: true, still: true},
		"empty commits":         {states: [4]*project.Snapshot{clean("a", 1), clean("b", 1), clean("c", 1), clean("d", 1)}, flaky: true, still: true},
		"edits":                 {states: [4]*project.Snapshot{clean("a", 1), edited("a", 2), edited("a", 3), edited("a", 4)}},
		"two branches in turn":  {states: [4]*project.Snapshot{clean("a", 1), clean("b", 2), clean("a", 1), clean("b", 2)}},
		"fresh checkouts":       {states: [4]*project.Snapshot{clean("a", 1), clean("b", 2), clean("c", 3), clean("d", 4)}, flaky: true},
		"CI with build results": {states: [4]*project.Snapshot{edited("a", 1), edited("b", 2), edited("c", 3), edited("d", 4)}, ci: true, flaky: true},
	} {
		location := t.TempDir()
		var report *pith.Report
		for i, state := range c.states {
			origin := project.Origin{Command: "go test", CI: c.ci, Snapshot: func() *project.Snapshot { return state }}
			report = reduceFrom(t, location, origin, []string{"PASS: TestA", "FAIL: TestA"}[i%2])
		}
		if flaky := len(report.Changes.Flaky) == 1; flaky != c.flaky || strings.Contains(report.Text, "no file changed") != c.still {
			t.Errorf("%s:\n%s", name, report.Text)
		}
	}
}

func TestATestIsFollowedAcrossTheCommandsOfOneWorktree(t *testing.T) {
	location := t.TempDir()
	for _, step := range []struct{ worktree, command, results, want string }{
		{"a", "go test ./...", "FAIL: TestA,FAIL: TestB,PASS: TestC", "run 1 new 0 fixed 0 still 0 others 0"},
		{"b", "go test ./...", "PASS: TestA,PASS: TestB,PASS: TestC", "run 1 new 0 fixed 0 still 0 others 0"},
		{"a", "go test -run C", "PASS: TestC", "run 1 new 0 fixed 0 still 0 others 2"},
		{"a", "go test -run A", "FAIL: TestA", "run 1 new 0 fixed 0 still 1 others 1"},
		{"a", "go test -run A", "PASS: TestA", "run 2 new 0 fixed 1 still 0 others 1"},
		{"a", "go test -run C", "FAIL: TestC", "run 2 new 1 fixed 0 still 0 others 1"},
		{"a", "go test ./...", "PASS: TestA,FAIL: TestB,FAIL: TestC", "run 2 new 0 fixed 0 still 2 others 0"},
		{"a", "go test -run B", "PASS: TestB", "run 1 new 0 fixed 1 still 0 others 1"},
		{"a", "go test ./...", "PASS: TestA,FAIL: TestB,FAIL: TestC", "run 3 new 1 fixed 0 still 1 others 0"},
	} {
		origin := project.Origin{Command: step.command, Root: step.worktree, Worktree: step.worktree}
		c := reduceFrom(t, location, origin, strings.Split(step.results, ",")...).Changes
		if got := fmt.Sprint("run ", c.Run, " new ", len(c.New), " fixed ", len(c.Fixed), " still ", c.Still, " others ", c.OtherFailures); got != step.want {
			t.Fatalf("%+v gives %s", step, got)
		}
	}
}

func TestParallelCommandsKeepEachOthersResults(t *testing.T) {
	const commands = 8
	location := t.TempDir()
	var group sync.WaitGroup
	for i := range commands {
		group.Go(func() {
			reduceFrom(t, location, project.Origin{Command: fmt.Sprint("check ", i), Root: "a"}, fmt.Sprint("FAIL: Test", i))
		})
	}
	group.Wait()
	if report := reduceFrom(t, location, project.Origin{Command: "other", Root: "a"}, "PASS: TestOther"); report.Changes.OtherFailures != commands {
		t.Error(report.Text)
	}
}

func TestOneWorktreeGoesOnWithAHistoryOfNone(t *testing.T) {
	location := t.TempDir()
	for _, step := range []struct {
		worktree string
		run      int
	}{{"", 1}, {"a", 2}, {"b", 1}, {"a", 3}} {
		if report := reduceFrom(t, location, project.Origin{Command: "go test", Worktree: step.worktree}, "FAIL: TestA"); report.Changes.Run != step.run {
			t.Fatalf("%+v gives %s", step, report.Text)
		}
	}
	if _, err := pith.History(t.Context(), location, "shop: go test"); err != nil {
		t.Errorf("from outside the project: %v", err)
	}
}

func TestAReportSaysWhenItComparesWithAnotherCommand(t *testing.T) {
	location := t.TempDir()
	all, one := project.Origin{Command: "go test ./...", Root: "a"}, project.Origin{Command: "go test -run A", Root: "a"}
	reduceFrom(t, location, all, "PASS: TestA", "PASS: TestB")
	reduceFrom(t, location, one, "FAIL: TestA")
	wantAll(t, reduceFrom(t, location, all, "FAIL: TestA", "FAIL: TestB").Text, "since run 1 and another command's run: 1 new, 1 still failing")
	wantAll(t, reduceFrom(t, location, all, "FAIL: TestA", "PASS: TestB").Text, "since run 2: 1 fixed")
}

func TestFailuresThatWereOnlyNotRunAreToldFromNewOnes(t *testing.T) {
	location, origin := t.TempDir(), project.Origin{Command: "go test ./...", Root: "a"}
	reduceFrom(t, location, origin, "FAIL: TestA", "FAIL: TestB", "PASS: TestC")
	reduceFrom(t, location, origin, "SKIP: TestA", "PASS: TestB", "SKIP: TestC")
	report := reduceFrom(t, location, origin, "FAIL: TestA", "FAIL: TestB", "FAIL: TestC")
	wantAll(t, report.Text, "3 new", "\nnew, but failed the same way when last run: TestA (example.test/shop)\n")
}
