package tools_test

import (
	"os"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/formats/formattest"
)

func reduce(t *testing.T, input string) *pith.Report {
	t.Helper()
	return formattest.Reduce(t, []byte(input), pith.Options{NoStore: true})
}

func TestOnlyTheLastRoundOfWebpackCounts(t *testing.T) {
	const (
		asset  = "asset main.js 3.2 KiB [emitted] (name: main)\n"
		cached = "cached modules 15 bytes [cached] 1 module\n"
		red    = "\nERROR in ./a.js 1:0-19\nModule not found: Error: no b\n\nwebpack 5.99.0 compiled with 1 error in 52 ms\n"
		green  = "./a.js 16 bytes [built] [code generated]\nwebpack 5.99.0 compiled successfully in 51 ms\n"
	)
	for _, c := range []struct {
		name, input string
		errors      int
	}{
		{"mended", asset + red + asset + cached + green, 0},
		{"broken twice", asset + red + asset + cached + red, 1},
		{"two configurations", asset + red + "\n" + asset + cached + green, 1},
		{"two builds", asset + red + asset + green, 1},
		{"a script between two builds", asset + red + "> b@1.0.0 build\n" + asset + cached + green, 1},
	} {
		if report := reduce(t, c.input); report.Counts.Errors != c.errors || report.Failed() != (c.errors > 0) {
			t.Errorf("%s: got %+v", c.name, report.Counts)
		}
	}
}

func TestPlaywrightMayStartAnywhereInItsFailures(t *testing.T) {
	recording, err := os.ReadFile("../../../testdata/formats/playwright/list-retries/input.txt")
	if err != nil {
		t.Fatal(err)
	}
	_, rest, _ := strings.Cut(string(recording), "  1) ")
	for strings.Contains(rest, "\n  2 failed") {
		_, rest, _ = strings.Cut(rest, "\n")
		if counts := reduce(t, rest).Counts; counts.Failed != 2 || counts.Errors != 0 {
			t.Errorf("from %.60q: got %+v", rest, counts)
		}
	}
}
