package formats_test

import (
	"strings"
	"testing"

	"github.com/pith/pith/formats"
)

var glue = formats.Glue{
	{Start: "ok "},
	{Start: "not ok "},
	{Start: "✔ ", Indent: 2},
	{Start: "--- PASS: ", Suffix: "s)", AfterIndented: true},
}

func TestGlueFindsTheToolsOwnLine(t *testing.T) {
	// A bar stands where the line is cut.
	for _, marked := range []string{
		"...|ok 1", "...|not ok 1", "|not ok 1", "|ok 1 - not.ok 2", "|  ...ok 1", "|took 1 s", "took it.|ok 1", "|web ok 1",
		"a|    ✔ b", "|a   ✔ b", "  a|--- PASS: T (0s)", "|a--- PASS: T", "|",
	} {
		text := strings.Replace(marked, "|", "", 1)
		if at := glue.Find(text, formats.IsClearCut); at != strings.Index(marked, "|") {
			t.Errorf("got %q, want %q", text[:at]+"|"+text[at:], marked)
		}
	}
}

func FuzzGlue(f *testing.F) {
	f.Add("a   ✔ not ok 1")
	f.Fuzz(func(t *testing.T, text string) {
		at := glue.Find(text, func(_, _ string) bool { return true })
		if at > 0 && strings.Trim(text[:at], " \t") == "" {
			t.Errorf("nothing was printed before position %d of %q", at, text)
		}
	})
}
