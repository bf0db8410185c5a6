package ci_test

import (
	"strings"
	"testing"

	"github.com/pith/pith/internal/ci"
	"github.com/pith/pith/pipeline"
)

func TestAScriptIsALaneOnceItIsAnnounced(t *testing.T) {
	for _, c := range []struct{ input, lane, text string }{
		{"seats check$ jest\nseats check: PASS a.js", "seats check", "PASS a.js"},
		{"seats test:unit$ jest\nseats test:unit:", "seats test:unit", ""},
		{"apps/Web.site check$ jest\napps/Web.site check:   ok", "apps/Web.site check", "  ok"},
		{". check$ jest\n. check: ok", ". check", "ok"},
		{"#9 0.1 seats check$ jest\n#9 0.2 seats check: ok", "#9 seats check", "ok"},
		{"seats check: all are free", "", "seats check: all are free"},
		{"seats check$ jest\nhealth check: ok", "", "health check: ok"},
		{"seats check$ jest\nseats check:ok", "", "seats check:ok"},
		{"seats check$\nseats check: ok", "", "seats check: ok"},
	} {
		var scripts ci.Scripts
		var line pipeline.Line
		for text := range strings.SplitSeq(c.input, "\n") {
			line = pipeline.Line{Whole: text}
			ci.Unwrap(&line)
			scripts.Unwrap(&line)
		}
		if line.Lane != c.lane || line.Text != c.text {
			t.Errorf("%q ends with %q in lane %q, want %q in %q", c.input, line.Text, line.Lane, c.text, c.lane)
		}
	}
}
