package project

import (
	"context"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/pith/pith/internal/selection"
	"github.com/pith/pith/internal/source"
)

// An Origin is where a run comes from: a command, in a worktree, in some state.
type Origin struct {
	// Command is the command line, and Within its directory, as in [Project].
	Command, Within string
	// Selection is what the command asks of a test runner.
	Selection selection.Command
	// Sources reads the files that the output names. It is nil for an input that pith only read.
	Sources *source.Tree
	// Root names the checkout whose commands share their tests' results. If it
	// is empty, the run is compared only with its own history.
	Root string
	// Worktree sets the history apart from that of other checkouts, unless it is empty.
	Worktree string
	// CI says that a new commit comes as a fresh checkout.
	CI bool
	// Started and Ended are when the command ran.
	Started, Ended time.Time
	// Snapshot is called once. It returns nil if the state of the files is unknown.
	Snapshot func() *Snapshot
}

type originKey struct{}

// WithOrigin states the origin of the input that pith.Reduce is given under the
// returned context. A simulation needs neither git nor a process:
//
//	ctx = project.WithOrigin(ctx, &project.Origin{
//		Command: "go test -run Total .", Root: "a", Worktree: "a",
//		Snapshot: func() *project.Snapshot {
//			return &project.Snapshot{Commit: "c1", Tracked: digestOfAllFiles, Modified: digestOfEditsOrZero}
//		},
//	})
//	report, err := pith.Reduce(ctx, output, pith.Options{Store: dir, Key: "go test -run Total ."})
func WithOrigin(ctx context.Context, origin *Origin) context.Context {
	return context.WithValue(ctx, originKey{}, origin)
}

// OriginOf returns what [WithOrigin] stated, or an origin of which nothing is known.
func OriginOf(ctx context.Context) Origin {
	if origin, stated := ctx.Value(originKey{}).(*Origin); stated {
		return *origin
	}
	return Origin{}
}

// Watch starts a [Project.Snapshot] in the background, for a command that is
// about to start. The origin's Snapshot never waits for it, and ends it, as ctx does.
func (p Project) Watch(ctx context.Context, command, store string) *Origin {
	started := time.Now()
	origin := &Origin{Command: command, Within: p.Within, CI: os.Getenv("CI") != "", Started: started}
	if p.GitDir == "" {
		return origin
	}
	ctx, cancel := context.WithCancel(ctx)
	var answer atomic.Pointer[Snapshot]
	go func() {
		if store != "" {
			store = resolve(store)
		}
		if snapshot, err := p.Snapshot(ctx, started, store); err == nil {
			answer.Store(snapshot)
		}
	}()
	origin.Snapshot = func() *Snapshot {
		cancel()
		return answer.Load()
	}
	return origin
}

// Worktree returns what sets this checkout's histories in a local store apart
// from those of other checkouts. It is empty if the key does that, having no
// remote, or if the store is inside the checkout, as a CI cache often is.
func (p Project) Worktree(store string) string {
	within, err := filepath.Rel(p.Root, resolve(store))
	holdsStore := err == nil && filepath.IsLocal(within)
	if holdsStore || p.Name == filepath.ToSlash(p.Root) {
		return ""
	}
	return shorten(filepath.ToSlash(p.Root))
}

// resolve returns a path as an absolute one without links, as far as it exists.
func resolve(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	for dir := range Ancestors(path) {
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			return filepath.Join(resolved, path[len(dir):])
		}
	}
	return path
}
