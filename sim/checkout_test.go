package sim

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/internal/depth"
	"github.com/pith/pith/internal/project"
	"github.com/pith/pith/internal/selection"
	"github.com/pith/pith/internal/sim/runners"
)

// A commandSet is how a dialect's tool is told to run all tests, or one.
type commandSet struct {
	dialect, all string
	// one is a format for a module and a test.
	one   string
	scope func(module string) string
}

func commandSets() []commandSet {
	same := func(module string) string { return module }
	return []commandSet{
		{"go test -v", "go test -v ./...", "go test -v ./%s -run Test%s", runners.GoPackage},
		{"go test", "go test ./...", "go test ./%s -run Test%s", runners.GoPackage},
		{"pytest -q", "pytest -q", "pytest -q tests/test_%s.py::test_%s", same},
		{"jest", "jest", "jest test/%s.test.js -t %s", same},
		{"cargo test", "cargo test --no-fail-fast", "cargo test -p %s tests::%s", same},
	}
}

func TestAnEditLoopAgreesWithTheOracle(t *testing.T) {
	runs := depth.Choose(200, 2000)
	for i, commands := range commandSets() {
		t.Run(commands.dialect, func(t *testing.T) {
			t.Parallel()
			dialect := dialects()[slices.IndexFunc(dialects(), func(d dialect) bool { return d.name == commands.dialect })]
			checkouts := []*checkout{newCheckout(uint64(2 * i)), newCheckout(uint64(2*i + 1))}
			oracles := []*checkoutOracle{newCheckoutOracle(), newCheckoutOracle()}
			store, seen, at := t.TempDir(), map[string]int{}, 0
			for run := 1; run <= runs; run++ {
				if checkouts[at].oneIn(8) {
					at = 1 - at
					seen["other worktree"]++
				}
				checkout, oracle := checkouts[at], oracles[at]
				action := checkout.act()
				command := commands.all
				if checkout.oneIn(3) {
					only := checkout.narrow()
					command = fmt.Sprintf(commands.one, only.scope, only.name)
				}
				transcript := dialect.run(checkout.world)
				ctx := project.WithOrigin(t.Context(), originOf(command, "worktree"+strconv.Itoa(at), checkout.tree))
				options := pith.Options{Store: store, Key: "shop: " + command, Exit: &transcript.exit}
				report, err := pith.Reduce(ctx, strings.NewReader(transcript.String()), options)
				if err != nil {
					t.Fatal(err)
				}
				want := oracle.judge(command, checkout.tree, commands.selected(checkout.modules), transcript.failed)
				if fault := dialect.compareInCheckout(report, want, len(oracle.runs[command]), seen); fault != "" {
					t.Fatalf("run %d, %s after %s: %s\ninput:\n%s\nreport:\n%s", run, command, action, fault, transcript, report.Text)
				}
				seen[action]++
				seen["excused change"] += want.excused
				seen["other failure"] += want.otherFailures
				if command != commands.all {
					seen["narrowed fix"] += len(want.fixed)
				}
			}
			requireSeen(t, seen, runs, "edit", "stash", "stash pop", "commit", "pull", "switch", "rerun", "other worktree",
				"narrowed fix", "other failure", "excused change", "new", "fixed", "changed", "flaky")
		})
	}
}

func (c commandSet) selected(modules []module) (tests []subject) {
	for _, m := range modules {
		for _, check := range m.checks {
			tests = append(tests, subject{scope: c.scope(m.name), name: check.name})
		}
	}
	return tests
}

func originOf(command, worktree string, state tree) *project.Origin {
	snapshot := &project.Snapshot{Commit: strconv.Itoa(state.commit), Tracked: uint64(1 + state.files)}
	if !state.isClean() {
		snapshot.Modified = snapshot.Tracked
	}
	return &project.Origin{
		Command: command, Within: ".", Root: worktree, Worktree: worktree,
		Selection: selection.Read(strings.Fields(command), "", nil),
		Snapshot:  func() *project.Snapshot { return snapshot },
	}
}

// compareInCheckout returns what is wrong with the report of a command's nth run in a worktree.
func (d dialect) compareInCheckout(report *pith.Report, want checkoutVerdict, nth int, seen map[string]int) string {
	got := report.Changes
	if got.Run != nth || got.OtherFailures != want.otherFailures {
		return fmt.Sprintf("run %d with %d other failures, want %d with %d", got.Run, got.OtherFailures, nth, want.otherFailures)
	}
	// Only a test that failed lately has a known result, so a first run may have nothing to compare with.
	if nth == 1 && len(got.New) == 0 {
		want.fresh = nil
	}
	return d.compareLists(got, want.verdict, seen)
}
