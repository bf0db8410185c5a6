package ci_test

import (
	"strings"
	"testing"

	"github.com/pith/pith/internal/ci"
	"github.com/pith/pith/pipeline"
)

var envelopes = []struct{ whole, lane, text string }{
	{"2026-09-13T03:19:30.6037158Z   text", "", "  text"},
	{"2026-09-13T03:19:30.6037158Z", "", ""},
	{"build\tRun make\t2026-09-13T03:19:30.6037158Z text", "", "text"},
	{"2026-09-13T03:19:30.603715Z 01O text", "", "text"},
	{"[2026-09-13T03:19:30.603Z] text", "", "text"},
	{"2026-09-13T03:19:30.6037158Z #9 0.912 text", "#9", "text"},
	{"#9 0.912 apps/web build: text", "#9 apps/web build", "text"},
	{"web-1  | 2026-09-13T03:19:30.603715812Z text", "web-1", "text"},
	{"[pod/api/main] text", "pod/api/main", "text"},
	{"[0] text", "0", "text"},
	{"@scope/web:build: text", "@scope/web:build", "text"},
	{"apps/web test:unit:   text", "apps/web test:unit", "  text"},
}

func TestUnwrap(t *testing.T) {
	for _, c := range envelopes {
		line := pipeline.Line{Whole: c.whole}
		ci.Unwrap(&line)
		if line.Lane != c.lane || line.Text != c.text {
			t.Errorf("%q: lane %q, text %q", c.whole, line.Lane, line.Text)
		}
	}
}

func TestUnwrapLeavesWhatIsNoEnvelope(t *testing.T) {
	for _, whole := range []string{
		"[INFO] text", "[error] text", "[ 50%] Building", "#1 fan", "12 | code", "name | a | b", "a.c:12: text", "ld:error: text",
		"src/a error: text", "std::io: text", "2026-09-13 03:19:30 text", "ok  \tshop\t0.1s",
	} {
		line := pipeline.Line{Whole: whole}
		ci.Unwrap(&line)
		if line.Lane != "" || line.Text != whole {
			t.Errorf("%q: lane %q, text %q", whole, line.Lane, line.Text)
		}
	}
}

func FuzzUnwrap(f *testing.F) {
	for _, c := range envelopes {
		f.Add(c.whole)
	}
	f.Fuzz(func(t *testing.T, whole string) {
		line := pipeline.Line{Whole: whole}
		ci.Unwrap(&line)
		ci.Mark(&line)
		if !strings.HasSuffix(whole, line.Text) || !strings.HasSuffix(line.Unlaned().Text, line.Text) {
			t.Errorf("the text %q does not end its line", line.Text)
		}
	})
}
