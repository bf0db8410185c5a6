package usage

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/pith/pith"
	"github.com/pith/pith/pipeline"
)

func forgetAgent(t *testing.T) {
	t.Helper()
	for _, l := range limits {
		t.Setenv(l.variable, "")
	}
}

func TestOutputCountsUpToWhatTheAgentShows(t *testing.T) {
	forgetAgent(t)
	for _, c := range []struct {
		agent  string
		output output
		want   int64
	}{
		{"claude", output{bytes: 30_000}, 30_000},
		{"claude-code", output{bytes: 30_001}, 2_000},
		{"claude", output{bytes: 25_000, failed: true}, 10_000},
		{"claude", output{bytes: 900, failed: true}, 900},
		{"codex-mcp-client", output{bytes: 1e6, failed: true}, 40_000},
		{"gemini", output{bytes: 1e6}, 40_000},
		{"opencode", output{bytes: 40_000, lines: 4_000}, 20_000},
		{"opencode", output{bytes: 1e6, lines: 4_000}, 51_200},
		{"GitHub Copilot", output{bytes: 21_000}, 2_000},
		{"", output{bytes: 1e9}, 30_000},
	} {
		if got := limitOf(c.agent).shown(c.output); got != c.want {
			t.Errorf("%q, %+v: got %d, want %d", c.agent, c.output, got, c.want)
		}
	}
	t.Setenv("GEMINI_CLI", "1")
	if limitOf("unknown").agent != "gemini" || limitOf("codex").agent != "codex" {
		t.Error("the environment counts only if the name does not tell")
	}
}

func TestExpansionsAreChargedToTheLatestReportOfTheirOriginal(t *testing.T) {
	entries := []entry{
		{kind: expansionKind, time: 6, id: "a", cost: 50},
		{kind: reportKind, time: 1, id: "a", command: "make", baseline: 1000, cost: 100},
		{kind: expansionKind, time: 2, id: "a", cost: 10},
		{kind: expansionKind, time: 3, id: "a", cost: 20},
		{kind: reportKind, time: 4, id: "a", command: "go test", baseline: 30, cost: 50},
		{kind: reportKind, time: 5, id: "b", command: "make", baseline: 500, cost: 100},
		{kind: expansionKind, time: 7, id: "c", cost: 7},
	}
	for since, want := range map[int64][]string{
		0: {"make: 1270, ~363, 1 of 2", unknownCommand + ": -7, ~-2, 0 of 0", "go test: -70, ~-20, 1 of 1"},
		5: {"make: 400, ~115, 0 of 1", unknownCommand + ": -7, ~-2, 0 of 0"},
	} {
		var got []string
		for _, c := range sum(entries, func(e entry) bool { return e.time >= since }).Commands {
			got = append(got, fmt.Sprintf("%s: %d, ~%d, %d of %d", c.Name, c.SavedBytes, c.SavedTokens, c.ExpandedReports, c.Reports))
		}
		if !slices.Equal(got, want) {
			t.Errorf("since %d: got %q, want %q", since, got, want)
		}
	}
}

func TestALongListStillShowsWhatCostsMost(t *testing.T) {
	var entries []entry
	for n := range int64(30) {
		entries = append(entries, entry{kind: reportKind, command: fmt.Sprint("task", n), baseline: n, cost: 5})
	}
	text := sum(entries, func(entry) bool { return true }).Text()
	for _, part := range []string{"24 B          1  task29\n", "… 20 more", "-5 B          1  task0\n"} {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

func TestCommandsAreMaskedAndThenCut(t *testing.T) {
	t.Setenv("DEPLOY_TOKEN", "k3J9x7Qw2Lm5Zp8R")
	for _, command := range []string{
		strings.Repeat("é", 45) + " k3J9x7Qw2Lm5Zp8R",
		"API_KEY=k3J9aB81xQ npm test",
		"export DB_PASSWORD='k3J9aB81xQ'\nmake",
		"deploy --password k3J9aB81xQ",
		"deploy --token=k3J9aB81xQ",
		"curl -u ci:k3J9aB81xQ example.com",
		`curl -H "Authorization: Bearer k3J9aB81xQ"`,
		"echo '-----BEGIN PRIVATE KEY-----\nk3J9" + strings.Repeat("aB81xQ", 10) + "\n-----END PRIVATE KEY-----' | make",
		"make\t\x1b[2J" + strings.Repeat("é", 200),
	} {
		got := Meter{Options: pith.Options{NoRedact: true}}.shorten(command)
		isShort := len(got) <= maxCommand+len("…") && utf8.ValidString(got)
		if !isShort || strings.Contains(got, "k3J9") || strings.ContainsAny(got, "\t\n\x1b") {
			t.Errorf("%q is recorded as %q", command, got)
		}
	}
}

func TestALongExpansionIsRecordedOnceAndBeforeItsEnd(t *testing.T) {
	forgetAgent(t)
	meter := Meter{Options: pith.Options{Store: t.TempDir()}}
	gauge := meter.Gauge(t.Context(), "3e35712ad529:g2")
	for range 2 {
		_, _ = gauge.Write(make([]byte, 2*defaultLimit))
		stats, err := Read(t.Context(), meter.Options.Store, Filter{})
		if err != nil || stats.Total.SavedBytes != -defaultLimit {
			t.Fatalf("got %+v, %v", stats, err)
		}
		gauge.Finish(nil)
	}
}

func FuzzLedger(f *testing.F) {
	good := entry{kind: reportKind, time: 1, project: "0a1b2c3d", id: "3e35712ad529", printed: 9, baseline: 8, cost: 7, command: "go test"}
	f.Add(string(good.encode()[:30]))
	f.Add("expansion\t2\t\t3e35712ad529\t0\t0\t5\t\t\x1b[2J")
	f.Fuzz(func(t *testing.T, damage string) {
		entries, _ := parseLedger(damage + "\n" + checksum(damage) + "\t" + damage + string(good.encode()))
		if len(entries) == 0 || entries[len(entries)-1] != good {
			t.Fatalf("the entry after the damage is lost: %+v", entries)
		}
		if text := sum(entries, func(entry) bool { return true }).Text(); strings.ContainsAny(text, "\x1b\r") {
			t.Errorf("control characters in %q", text)
		}
	})
}

func BenchmarkRecording(b *testing.B) {
	meter := Meter{Options: pith.Options{Store: b.TempDir()}, Command: "go test ./..."}
	report := &pith.Report{Summary: &pipeline.Summary{Ref: "3e35712ad529", Bytes: 1e6}}
	for b.Loop() {
		meter.Report(b.Context(), report, "ok")
	}
}
