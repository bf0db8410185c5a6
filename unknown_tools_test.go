package pith_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/formats/formattest"
)

func TestUnknownTools(t *testing.T) {
	var places, failures strings.Builder
	for i := range 120 {
		fmt.Fprintf(&places, "src/rule%d.tpl:%d:Block %d is never closed.\n", i/10, i+1, i)
		fmt.Fprintf(&failures, "case %d\nRangeError: no berth\n\n  10 |   dock(ship);\n  11 |\n    at dock (/app/dock.js:10:3)\n", i)
	}
	for name, test := range map[string]struct {
		input, want, unwanted string
		exit, errors          int
	}{
		"places of a failed command": {places.String(), "120 findings in 12 files", "match", 1, 120},
		"places of a search":         {places.String(), "120 matches in 12 files", "finding", 0, 0},
		"a search that complains":    {places.String() + "grep: docs: Is a directory\n", "search results", "finding", 2, 0},
		"a runner's own count":       {failures.String() + "60 checks failed\n", `the output says "60 checks failed"`, "120 errors", 1, 120},
	} {
		t.Run(name, func(t *testing.T) {
			report := formattest.Reduce(t, []byte(test.input), pith.Options{NoStore: true, Exit: &test.exit})
			if !strings.Contains(report.Text, test.want) || strings.Contains(report.Text, test.unwanted) || report.Counts.Errors != test.errors {
				t.Errorf("got %d errors, want %d, with %q and without %q in:\n%s", report.Counts.Errors, test.errors, test.want, test.unwanted, report.Text)
			}
		})
	}
}
