package ctest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/formats/formattest"
)

const (
	project   = "Test project /src/build\n"
	areaFails = "    Start 1: area\n1/2 Test #1: area .......***Failed    0.01 sec\n"
	hullOK    = "    Start 2: hull\n2/2 Test #2: hull .......   Passed    0.01 sec\n"
	halfFails = "50% tests passed, 1 tests failed out of 2\n"
	circle    = "[ RUN      ] Area.Circle\narea.cc:4: Failure\nwrong radius\n[  FAILED  ] Area.Circle (0 ms)\n"
	again     = "\nRepeating all tests (iteration 2) . . .\n\n"
	passes    = "[ RUN      ] Area.Circle\n[       OK ] Area.Circle (0 ms)\n[==========] 1 test from 1 test suite ran. (0 ms total)\n[  PASSED  ] 1 test.\n"
	ranOne    = "[==========] 1 test from 1 test suite ran. (0 ms total)\n[  PASSED  ] 0 tests.\n[  FAILED  ] 1 test, listed below:\n[  FAILED  ] Area.Circle\n"
)

func TestResults(t *testing.T) {
	passing := strings.Repeat("[ RUN      ] Area.Square\nerror: expected\n[       OK ] Area.Square (0 ms)\n", 1000)
	chatter := strings.Repeat("plotting\n", 2000)
	for name, test := range map[string]struct{ input, want, shows string }{
		"one failure among many passing cases": {project + areaFails + passing + circle + passing + hullOK + halfFails, "1 1 0, 0 errors", "wrong radius"},
		"the first line of a long output":      {project + areaFails + "cannot open shapes.db\n" + chatter + hullOK + halfFails, "1 1 0, 0 errors", "cannot open shapes.db"},
		"the last line of a long output":       {project + areaFails + chatter + "gave 12\n" + hullOK + halfFails, "1 1 0, 0 errors", "gave 12"},
		"a sanitizer's frames": {
			project + areaFails + "==7==ERROR: AddressSanitizer: heap-use-after-free\n    #0 0x55 in area /src/area.c:5\n" + chatter + hullOK + halfFails,
			"1 1 0, 0 errors", "/src/area.c:5",
		},
		"a summary that names no failures": {project + hullOK + "100% tests passed out of 1\n", "1 0 0, 0 errors", "1 passed"},
		"only the closing list":            {"The following tests FAILED:\n\t  2 - area (SEGFAULT)   io\nErrors while running CTest\n", "0 1 0, 0 errors", "area (SEGFAULT)"},
		"a run that is cut off":            {project + hullOK, "1 0 0, 0 errors, cut off", "cut off"},
		"an error after the run":           {project + areaFails + hullOK + halfFails + "ERROR upload refused\n", "1 1 0, 1 errors", "upload refused"},
		"an untimed result behind output":  {"[ RUN      ] Area.Square\nplotting[       OK ] Area.Square\n" + circle, "1 1 0, 0 errors, cut off", "wrong radius"},
		"a result behind other output":     {"[ RUN      ] Area.Square\nplotting[       OK ] Area.Square (0 ms)\n" + circle, "1 1 0, 0 errors, cut off", "wrong radius"},
		"repeats":                          {circle + ranOne + "Repeating all tests (iteration 2) . . .\n" + circle + ranOne, "0 1 0, 0 errors", "Area.Circle"},
		"repeats that pass":                {passes + again + passes + again + passes, "1 0 0, 0 errors", "1 passed"},
		"a failure in one of the repeats":  {passes + again + circle + ranOne + again + passes, "0 1 0, 0 errors", "wrong radius"},
		"an error after a crash": {
			"[ RUN      ] Area.Square\nSegmentation fault (core dumped)\nERROR upload refused\n", "0 1 0, 1 errors", "Area.Square (did not finish)",
		},
		"an assertion outside any case": {
			"[==========] Running 1 test from 1 test suite.\nsetup.cc:4: Failure\nno plotter\n[----------] 1 test from Area\n" + circle + ranOne, "0 1 0, 1 errors", "no plotter",
		},
	} {
		t.Run(name, func(t *testing.T) {
			report := formattest.Reduce(t, []byte(test.input), pith.Options{NoStore: true})
			got := fmt.Sprintf("%d %d %d, %d errors", report.Counts.Passed, report.Counts.Failed, report.Counts.Skipped, report.Counts.Errors)
			if report.CutOff {
				got += ", cut off"
			}
			if text := formattest.Reduced(t, report); got != test.want || !strings.Contains(text, test.shows) {
				t.Errorf("got %s, want %s and %q in:\n%s", got, test.want, test.shows, text)
			}
		})
	}
}

func TestNamesakesKeepTheirCauses(t *testing.T) {
	other := strings.Replace(circle, "wrong radius", "no centre", 1)
	for name, input := range map[string]string{
		"two CTest tests": project + areaFails + circle + strings.ReplaceAll(areaFails, "1: ", "2: ") + other + "0% tests passed, 2 tests failed out of 2\n",
		"a CTest retry":   project + areaFails + circle + areaFails + other + hullOK + halfFails,
		"two cases":       circle + other + ranOne,
		"a repeated case": circle + ranOne + "Repeating all tests (iteration 2) . . .\n" + other + ranOne,
		"two programs":    circle + ranOne + other + ranOne,
	} {
		got := formattest.Reduced(t, formattest.Reduce(t, []byte(input), pith.Options{NoStore: true}))
		if !strings.Contains(got, "wrong radius") || !strings.Contains(got, "no centre") {
			t.Errorf("%s: a cause is missing from:\n%s", name, got)
		}
	}
}

func TestOnlyATestThatPassedIsFixed(t *testing.T) {
	for after, fixed := range map[string]int{
		strings.Replace(areaFails, "***Failed", "   Passed", 1) + hullOK:  1,
		strings.Replace(areaFails, "***Failed", "***Skipped", 1) + hullOK: 0,
		hullOK: 0,
	} {
		options := pith.Options{Store: t.TempDir(), Key: "ctest"}
		formattest.Reduce(t, []byte(project+areaFails+hullOK+halfFails), options)
		changes := formattest.Reduce(t, []byte(project+after+"100% tests passed, 0 tests failed out of 2\n"), options).Changes
		if len(changes.Fixed) != fixed || len(changes.NotRun) != 1-fixed {
			t.Errorf("after %q: fixed %v, not run %v", after, changes.Fixed, changes.NotRun)
		}
	}
}

func TestCasesWithOneCauseAreShownOnce(t *testing.T) {
	other := strings.NewReplacer("wrong radius", "no centre", "Circle", "Oval").Replace(circle)
	same := strings.Repeat(strings.ReplaceAll(circle, "Circle", "Ring"), 400)
	input := project + areaFails + "[==========] Running 802 tests from 1 test suite.\n" + circle + same + other + same + hullOK + halfFails
	text := formattest.Reduced(t, formattest.Reduce(t, []byte(input), pith.Options{NoStore: true}))
	for _, want := range []string{"1 failed", "Area.Circle and 800 more: wrong radius", "Area.Oval: no centre"} {
		if !strings.Contains(text, want) || strings.Contains(text, "Area.Ring") {
			t.Errorf("want %q and no repeat in:\n%s", want, text)
		}
	}
}
