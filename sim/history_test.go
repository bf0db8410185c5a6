package sim

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/formats/formattest"
	"github.com/pith/pith/internal/depth"
	"github.com/pith/pith/pipeline"
)

func TestHistoryAgreesWithTheOracle(t *testing.T) {
	runs := depth.Choose(200, 2000)
	if testing.Short() {
		runs = 100
	}
	for i, dialect := range dialects() {
		t.Run(dialect.name, func(t *testing.T) {
			t.Parallel()
			world, oracle := newWorld(uint64(i), dialect.modules, dialect.checks), newOracle()
			options := pith.Options{Store: t.TempDir(), Key: "simulated"}
			seen := map[string]int{}
			for run := 1; run <= runs; run++ {
				world.advance()
				transcript := dialect.run(world)
				options.Exit = &transcript.exit
				options.Budget = pith.MinBudget + world.IntN(6000)
				report := formattest.Reduce(t, transcript.Bytes(), options)
				want := oracle.judge(transcript, world.killed())
				if fault := dialect.compare(report, want, options.Budget, seen); fault != "" || report.Changes.Run != run {
					t.Fatalf("run %d: %s\ninput:\n%s\nreport:\n%s", run, fault, transcript, report.Text)
				}
			}
			requireSeen(t, seen, runs, "new", "fixed", "not run", "changed", "flaky", "one line", "debug print", "counts")
		})
	}
}

func (d dialect) run(w *world) *transcript {
	t := newTranscript()
	d.print(w, t)
	switch {
	case w.killed():
		t.exit = 137
	case len(t.failed) > 0 && d.label != nil:
		t.exit = 1
	}
	return t
}

// is reports whether pith's name stands for the subject.
func (d dialect) is(name string, id subject) bool {
	if id.isError {
		return strings.Contains(name, id.name)
	}
	return name == d.label(id)
}

// compare returns what is wrong with a report, and counts the kinds of news in it.
func (d dialect) compare(report *pith.Report, want verdict, budget int, seen map[string]int) string {
	got := report.Changes
	if fault := d.compareLists(got, want, seen); fault != "" {
		return fault
	}
	if fault := comparePrints(report, want, budget, seen); fault != "" {
		return fault
	}
	if want.recounted {
		seen["counts"]++
	}
	for id, streak := range want.streaks {
		if !slices.ContainsFunc(report.Groups, func(g *pipeline.Group) bool { return d.is(g.Name(), id) && g.Standing.Streak == streak }) {
			return fmt.Sprintf("%v has no streak of %d", id, streak)
		}
	}
	if got.Still != want.still || got.Unchanged != want.unchanged || len(report.Text) > budget {
		return fmt.Sprintf("still %d, unchanged %v, %d bytes; want %d, %v, at most %d",
			got.Still, got.Unchanged, len(report.Text), want.still, want.unchanged, budget)
	}
	// A green run may come back whole instead, if that is shorter.
	oneLine := strings.Count(report.Text, "\n") == 1 && strings.Contains(report.Text, ": the same ")
	if oneLine != (want.unchanged && len(want.streaks) > 0) {
		return fmt.Sprintf("one line: %v, though unchanged is %v", oneLine, want.unchanged)
	}
	if oneLine {
		seen["one line"]++
	}
	return ""
}

// comparePrints checks that the new debug prints, and no others, are news and are shown once.
func comparePrints(report *pith.Report, want verdict, budget int, seen map[string]int) string {
	var got []string
	for _, line := range report.Changes.NewLines {
		if strings.Contains(line.Text, debugMark) {
			got = append(got, line.Text)
		}
	}
	wanted := slices.DeleteFunc(slices.Clone(want.newPrints), func(line string) bool { return !strings.HasPrefix(line, debugMark) })
	if len(got) != len(wanted) {
		return fmt.Sprintf("new prints: got %q, want %q", got, wanted)
	}
	// A new failure, or a small budget, may leave a print to the references.
	mustShow := budget >= pith.DefaultBudget && len(want.fresh)+len(want.flaky) == 0
	for _, line := range wanted {
		seen["debug print"]++
		if times := strings.Count(report.Text, line); times > 1 || times == 0 && mustShow {
			return fmt.Sprintf("%q is shown %d times", line, times)
		}
	}
	return ""
}

func (d dialect) compareLists(got *pipeline.Changes, want verdict, seen map[string]int) string {
	for _, list := range []struct {
		name string
		got  []pipeline.Change
		want []subject
	}{
		{"new", got.New, want.fresh}, {"fixed", got.Fixed, want.fixed}, {"not run", got.NotRun, want.notRun},
		{"changed", got.Changed, want.changed}, {"flaky", got.Flaky, want.flaky},
	} {
		seen[list.name] += min(len(list.want), 1)
		if len(list.got) != len(list.want) || slices.ContainsFunc(list.want, func(id subject) bool {
			return !slices.ContainsFunc(list.got, func(c pipeline.Change) bool { return d.is(c.Name, id) })
		}) {
			return fmt.Sprintf("%s: got %v, want %v", list.name, list.got, list.want)
		}
	}
	return ""
}

// requireSeen fails if a kind of event came less than once in a hundred runs.
func requireSeen(t *testing.T, seen map[string]int, runs int, kinds ...string) {
	t.Helper()
	for _, kind := range kinds {
		if seen[kind] < runs/100 {
			t.Errorf("%q came only %d times, so the simulation shows little", kind, seen[kind])
		}
	}
}
