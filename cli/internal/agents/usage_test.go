package agents

import (
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/internal/usage"
)

func TestOnlyReplacedOutputIsRecordedForStats(t *testing.T) {
	options := pith.Options{Store: t.TempDir()}
	table := finished("claude", "python export.py", repeat(400, "%d,2026-03-01 10:00:00,shelf,4"))
	if _, err := find("claude").Respond(t.Context(), strings.NewReader(table), options); err == nil {
		t.Fatal("a table is replaced")
	}
	text := shown(respond(t, "claude", finished("claude", "go test -v", greenRun), options))
	stats, err := usage.Read(t.Context(), options.Store, usage.Filter{})
	if err != nil || len(stats.Commands) != 1 {
		t.Fatalf("got %+v, %v", stats, err)
	}
	if c := stats.Commands[0]; c.Name != "go test -v" || c.SavedBytes != int64(len(greenRun)-len(text)) {
		t.Errorf("got %+v", c)
	}
}
