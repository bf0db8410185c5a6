package pith_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pith/pith"
	"github.com/pith/pith/formats/formattest"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/internal/property"
)

// chatter returns lines that are all different and say nothing.
func chatter(count int, prefix string) string {
	var text strings.Builder
	for n := range count {
		fmt.Fprintf(&text, "%s%c%c%c %c%c handled, part of the usual round\n", prefix, 'g'+n%20, 'g'+n/20%20, 'g'+n/400, 'k'+n%7, 'm'+n%11)
	}
	return text.String()
}

// cause is what a tool that pith has no format for says, well before it ends.
const cause = "checking the tax table\nrule VAT-9 could not be applied\n  wanted 19, table has 7\n"

func TestTheCauseOfAFailedJobIsFound(t *testing.T) {
	var (
		noise   = chatter(300, "")
		passing = "ERROR mirror is down, trying the next\n" + noise
		failing = noise + cause + chatter(200, "")
		cleanup = "ERROR no artifacts to upload\n" + chatter(200, "tidy ")
	)
	for name, c := range map[string]struct{ log, step string }{
		"GitHub": {"##[group]Run ./setup\n##[endgroup]\n" + passing + "##[group]Run make taxes\necho ERROR in a script\n##[endgroup]\n" + failing +
			"##[error]Process completed with exit code 2.\nPost job cleanup.\n" + cleanup, "make taxes"},
		"a GitHub action": {"##[group]Run ./setup\n##[endgroup]\n" + passing + "##[group]Run shop/taxes@v1\n##[endgroup]\n" + failing +
			"##[error]The table was refused\n##[group]Run shop/upload@v1\n##[endgroup]\n" + cleanup, "shop/taxes@v1"},
		"Azure": {"##[section]Starting: Setup\n" + passing + "##[section]Starting: Taxes\n" + failing +
			"##[error]Bash exited with code '2'.\n##[section]Starting: Post-job: Cache\n" + cleanup, "Taxes"},
		"Travis": {"$ ./setup\n" + passing + "travis_time:start:1\r\x1b[0K$ make taxes\n" + failing +
			"The command \"make taxes\" exited with 2.\n$ ./upload\n" + cleanup + "Done. Your build exited with 1.\n", "make taxes"},
		"GitLab": {passing + "section_start:1:step_script\r\x1b[0KExecuting \"step_script\" stage of the job script\n$ make taxes\n" + failing +
			"Uploading artifacts for failed job\n" + cleanup + "ERROR: Job failed: exit code 2\n", "make taxes"},
		"Jenkins": {"[Pipeline] { (Setup)\n" + passing + "[Pipeline] { (Taxes)\n" + failing + "[Pipeline] { (Ship)\nStage \"Ship\" skipped due to earlier failure(s)\n" +
			"[Pipeline] { (Declarative: Post Actions)\n" + cleanup + "Finished: FAILURE\n", "Taxes"},
		"Jenkins, going on": {"[Pipeline] { (Taxes)\n" + failing + "[Pipeline] { (Report)\n" + noise + "[Pipeline] { (Cleanup)\n" + cleanup + "Finished: FAILURE\n", "Taxes"},
		"after green tests": {"ok  \tshop/cart\t0.002s\n" + failing, ""},
		"among test names": {strings.ReplaceAll(noise, "the usual round\n", "it [L#1]\n") + strings.ReplaceAll(chatter(60, ""), "the usual round\n", "what could not work [L#2]\n") +
			cause + chatter(200, "") + "make: *** [Makefile:3: taxes] Error 2\n", ""},
		"Docker": {"#7 [build 2/3] RUN make taxes\n" + chatter(100, "#7 0.5 ") + "#7 1.0 " + strings.ReplaceAll(strings.TrimSpace(cause), "\n", "\n#7 1.1 ") + "\n" +
			chatter(200, "#8 2.0 ") + "#7 ERROR: process \"make taxes\" did not complete successfully: exit code: 2\n", ""},
		"make": {failing + "make: *** [Makefile:3: taxes] Error 2\n", ""},
	} {
		t.Run(name, func(t *testing.T) {
			options := pith.Options{Store: t.TempDir(), Budget: 1500}
			report := formattest.Promises(t, []byte(c.log), options)
			for _, part := range []string{"rule VAT-9 could not be applied", "wanted 19, table has 7", c.step + "\n"} {
				if !strings.Contains(report.Text, part) {
					t.Errorf("%q is missing from:\n%s", part, report.Text)
				}
			}
			if c.step != "" && scan.Contains(report.Text, "mirror is down", "no artifacts", "in a script") {
				t.Errorf("bytes went to another step:\n%s", report.Text)
			}
			formattest.Conform(t, "logs", []byte(c.log), options)
		})
	}
}

func TestAJobThatPassedDoesNotReadAsFailed(t *testing.T) {
	log := "$ ./fetch\nThe command \"./fetch\" failed. Retrying, 2 of 3.\n" + chatter(300, "") + "The command \"./fetch\" exited with 0.\nDone. Your build exited with 0.\n"
	if report := formattest.Reduce(t, []byte(log), pith.Options{NoStore: true}); report.Failed() || strings.Contains(report.Text, "LAST LINES") {
		t.Error(report.Text)
	}
}

func TestLastWordsOfAnUnknownToolFailTheRun(t *testing.T) {
	for last, failed := range map[string]bool{"501 examples, 1 failure": true, "Killed": true, "501 examples, 0 failures": false, "10:00:01 sync had 2 errors": false} {
		if report := formattest.Reduce(t, []byte("ok  \tshop/cart\t0.002s\n"+chatter(300, "")+last+"\n"), pith.Options{NoStore: true}); report.Failed() != failed {
			t.Errorf("after %q, failed is %v:\n%s", last, !failed, report.Text)
		}
	}
}

func TestAnotherRunnerTakesOverOnlyFromOneThatDied(t *testing.T) {
	const (
		running = "=== RUN   TestDrain\n"
		other   = "[==========] Running 1 test from 1 test suite.\n[ RUN      ] Area.Circle\n[  FAILED  ] Area.Circle (0 ms)\n"
		goesOn  = "--- PASS: TestDrain (0.00s)\nPASS\nok  \tshop\t0.002s\n"
	)
	for input, failed := range map[string]int{
		running + "Killed\n" + other:          2,
		running + "+ ./area_test\n" + other:   2,
		running + "Killed\n" + other + goesOn: 0,
	} {
		options := pith.Options{NoStore: true}
		if report := formattest.Reduce(t, []byte(input), options); report.Counts.Failed != failed {
			t.Errorf("%d failed, want %d, in:\n%s", report.Counts.Failed, failed, input)
		}
		formattest.Conform(t, "gotest", []byte(input), options)
	}
}

func TestLinesThatDifferInAUserHostOrPathAreOneKind(t *testing.T) {
	var log strings.Builder
	for n := range 90 {
		user, host, status := []string{"ops", "ci", "backup"}[n%3], []string{"a.example.test", "10.0.0.7"}[n%2], 503
		if n == 41 {
			status = 401
		}
		fmt.Fprintf(&log, "ERROR upload of /srv/%s/data for user %[1]s to %s got status %d\nERROR connection %s\n",
			user, host, status, []string{"refused", "reset", "closed"}[n%3])
	}
	report := formattest.Reduce(t, []byte(log.String()), pith.Options{Store: t.TempDir(), Key: "k"})
	for _, part := range []string{"ERRORS (4 kinds", "- x90 ERROR upload", "user ops x30, ci x30, backup x30", "status 503 x89, 401 x1", "got status 401", "- x30 ERROR connection reset"} {
		if !strings.Contains(report.Text, part) {
			t.Errorf("%q is missing from:\n%s", part, report.Text)
		}
	}
	if identities := len(report.Groups[0].Identities); identities != 6 {
		t.Errorf("history knows the merged group by %d identities, want its 6 fingerprints", identities)
	}
}

func TestAnUnknownRunnersNewFailureIsNotNoChange(t *testing.T) {
	options := pith.Options{Store: t.TempDir(), Key: "specs"}
	for _, run := range []struct {
		failing   string
		unchanged bool
	}{{"adds", false}, {"adds", true}, {"pays", false}} {
		input := "ERROR cache is cold\n" + chatter(300, "") + "1) Cart " + run.failing + "\nmake: *** [Makefile:3: specs] Error 2\n"
		if report := formattest.Reduce(t, []byte(input), options); report.Changes.Unchanged != run.unchanged {
			t.Errorf("with %q failing:\n%s", run.failing, report.Text)
		}
	}
}

func TestWrapUpsThatAreLeftOutAreNotCountedAsErrors(t *testing.T) {
	var input strings.Builder
	for name := range strings.FieldsSeq("cart tax stock price order refund coupon parcel shelf invoice receipt account") {
		fmt.Fprintf(&input, "%[1]s.c:3:1: error: the table of %[1]s is not declared in this scope\nmake: *** [Makefile:2: %[1]s.o] Error 1\n", name)
	}
	text := formattest.Reduce(t, []byte(input.String()), pith.Options{NoStore: true, Budget: 600}).Text
	if want := fmt.Sprintf("not shown: %d errors and ", 12-strings.Count(text, "is not declared")); !strings.Contains(text, want) {
		t.Errorf("%q is missing from:\n%s", want, text)
	}
}

func TestAnExplainedFailureStopsEarly(t *testing.T) {
	log := "##[group]Run npm ci\n##[endgroup]\nWARNING: the mirror is slow\n" + chatter(100, "") +
		"##[group]Run ./publish\n##[endgroup]\n" + chatter(200, "") +
		"Error: the bucket shop-assets does not exist\n" +
		"    at upload (/home/dev/shop/publish.js:9:3)\n" +
		"    at run (/home/dev/shop/node_modules/tasks/index.js:1:1)\n" +
		"For more information, run with --verbose\n" +
		"##[error]Error: the bucket shop-assets does not exist\n##[error]Process completed with exit code 1.\n"
	text := formattest.Reduce(t, []byte(log), pith.Options{NoStore: true}).Text
	if strings.Count(text, "does not exist") != 1 || !strings.Contains(text, "publish.js:9") || len(text) > 900 {
		t.Errorf("the cause is not said once, with its place and little else:\n%s", text)
	}
	if scan.Contains(text, "node_modules", "For more information", "mirror is slow") {
		t.Errorf("it has what the reader does not need:\n%s", text)
	}
	if larger := formattest.Reduce(t, []byte(log), pith.Options{NoStore: true, Budget: 12_000}).Text; len(larger) <= len(text) {
		t.Errorf("a larger budget buys nothing:\n%s", larger)
	}
}

func TestAnUnexplainedFailureSpendsTheBudget(t *testing.T) {
	text := formattest.Reduce(t, []byte(chatter(400, "")), pith.Options{NoStore: true, Exit: new(3), Budget: 1500}).Text
	if len(text) < 1300 {
		t.Errorf("only %d bytes:\n%s", len(text), text)
	}
}

// Each line of the input has a word of its own, by which a second showing is found.
func TestNoLineIsShownTwice(t *testing.T) {
	layouts := []string{
		"ERROR the valve %s is stuck", "WARN the tank %s is low", "could not reach %s", "step %s is done", "    at %s (/home/dev/a.js:1:2)",
		"KeyError: '%s'", "a.c:3:1: error: %s is not declared", "##[error]%s broke", "make: *** [%s] Error 2", "  see %s",
		"--- FAIL: TestPay (0.00s)\n    pay_test.go:9: no %s\nFAIL\nFAIL\tshop\t0.1s", "##[group]Run it\n##[endgroup]\nran %s",
	}
	wordOf := func(n int) string { return fmt.Sprintf("q%c%cq", 'g'+n%20, 'g'+n/20) }
	property.Check(t, func(t *rapid.T) {
		var input strings.Builder
		drawn := rapid.SliceOfN(rapid.SampledFrom(layouts), 20, 200).Draw(t, "lines")
		for n, layout := range drawn {
			fmt.Fprintf(&input, layout+"\n", wordOf(n))
		}
		options := pith.Options{NoStore: true, Exit: new(1), Budget: rapid.IntRange(600, 9000).Draw(t, "budget")}
		report, err := pith.Reduce(t.Context(), strings.NewReader(input.String()), options)
		if err != nil {
			t.Fatal(err)
		}
		for n, layout := range drawn {
			_, after, _ := strings.Cut(layout, "%s")
			after, _, _ = strings.Cut(after, "\n")
			if strings.Count(report.Text, wordOf(n)+after) > 1 && after != "" {
				t.Fatalf("%s is shown twice in:\n%s", wordOf(n), report.Text)
			}
		}
	})
}
