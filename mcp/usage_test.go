package mcp

import (
	"regexp"
	"strings"
	"testing"

	"github.com/pith/pith/internal/usage"
)

func TestAnswersAreRecordedForStats(t *testing.T) {
	a := connect(t, Config{})
	a.call("reduce", `"text": $1, "no_store": true`, sample)
	report := strings.Join(a.call("reduce", `"text": $1`, sample), "")
	id := regexp.MustCompile(`ref (\w{12})`).FindStringSubmatch(report)[1]
	expansion := strings.Join(a.call("expand", `"ref": $1`, id+":L201"), "")
	stats, err := usage.Read(t.Context(), a.place, usage.Filter{})
	if err != nil {
		t.Fatal(err)
	}
	saved := int64(len(sample) - len(report) - len(expansion))
	if total := stats.Total; total.Reports != 1 || total.ExpandedReports != 1 || total.SavedBytes != saved {
		t.Errorf("got %+v, want %d bytes saved", total, saved)
	}
}

func TestLastFollowsTheClientToTheProjectOfItsLatestReport(t *testing.T) {
	a := connect(t, Config{})
	a.wantError("knows of no report", "expand", `"ref": "last"`)
	a.call("reduce", `"text": $1`, "ERROR one\n")
	want(t, a.call("expand", `"ref": "last:error"`), "ERROR one")
	a.call("run", `"command": ["go", "version"], "cwd": $1`, t.TempDir())
	want(t, a.call("expand", `"ref": "last"`), "go version")
	a.call("reduce", `"text": $1, "baseline": "last", "no_store": true`, "ERROR two\n")
	a.wantError("no stored original", "expand", `"ref": "last"`)
}
