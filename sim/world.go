package sim

import (
	"fmt"
	"math/rand/v2"
)

// A status is how a test ends in one run.
type status int

const (
	passes status = iota
	fails
	skipped
	deleted
)

// A check is a test, or for a log, a kind of error.
type check struct {
	name   string
	status status
	// message tells its failures apart: it is the value that the test got.
	message int
	flaky   bool
	// debug, if not empty, is a line that the test prints.
	debug string
}

// A module is a package, file or crate.
type module struct {
	name   string
	checks []check
	// fault, if above 0, names the error that keeps it from building.
	fault int
}

// A world is a project that changes at random from run to run.
type world struct {
	*rand.Rand
	modules []module
	// killedIn and killedAt are the module and the check at which this run is
	// killed. KilledIn is past the last module if it is not.
	killedIn, killedAt int
}

// newWorld returns a green project. Every module has the same test names.
func newWorld(seed uint64, modules, checks int) *world {
	w := &world{Rand: rand.New(rand.NewPCG(seed, 0))}
	for m := range modules {
		added := module{name: []string{"cart", "price", "stock", "tax"}[m]}
		for c := range checks {
			added.checks = append(added.checks, check{name: fmt.Sprintf("%c%c", 'A'+c%26, 'k'+c/26), flaky: w.oneIn(20)})
		}
		w.modules = append(w.modules, added)
	}
	return w
}

func (w *world) oneIn(n int) bool { return w.IntN(n) == 0 }

func (w *world) killed() bool { return w.killedIn < len(w.modules) }

// advance moves on to the next run. A third of the runs change nothing.
func (w *world) advance() {
	w.killedIn = len(w.modules)
	if w.oneIn(3) {
		return
	}
	if w.oneIn(15) {
		w.killedIn = w.IntN(len(w.modules))
		w.killedAt = w.IntN(len(w.modules[0].checks))
	}
	for m := range w.modules {
		module := &w.modules[m]
		if module.fault > 0 && w.oneIn(2) {
			module.fault = 0
		} else if w.oneIn(40) {
			module.fault = 1 + w.IntN(3)
		}
		for c := range module.checks {
			w.change(&module.checks[c])
			w.changeDebug(module.name, &module.checks[c])
		}
	}
}

func (w *world) change(c *check) {
	switch {
	case w.oneIn(300):
		c.flaky = !c.flaky && w.oneIn(8)
	case c.flaky && w.oneIn(2):
		c.status = status(w.IntN(2))
	case c.status == passes && w.oneIn(60):
		c.status = fails
	case c.status == fails && w.oneIn(10):
		c.message = w.IntN(4)
	case c.status == fails && w.oneIn(15), c.status == passes && w.oneIn(300):
		c.status = []status{skipped, deleted}[w.IntN(2)]
	case c.status != passes && w.oneIn(6):
		c.status = passes
	}
}

// changeDebug adds, alters or removes a print, which is likelier in a test that fails.
func (w *world) changeDebug(module string, c *check) {
	switch {
	case c.status == fails && w.oneIn(15), w.oneIn(300):
		c.debug = fmt.Sprintf("%s %s of %s holds %d items", debugMark, c.name, module, w.IntN(4))
	case c.status >= skipped, w.oneIn(10):
		c.debug = ""
	}
}

// debugMark starts each debug print.
const debugMark = "look:"

// each visits the modules that the run gets to, with the checks that finish.
// The check that is running at the kill, if any, is hung.
func (w *world) each(visit func(m module, finished []check, hung *check, ends bool)) {
	for i, m := range w.modules[:min(w.killedIn+1, len(w.modules))] {
		var (
			finished []check
			hung     *check
		)
		for c, check := range m.checks {
			if i == w.killedIn && c == w.killedAt {
				if check.status < skipped {
					hung = &check
				}
				break
			}
			if check.status != deleted {
				finished = append(finished, check)
			}
		}
		visit(m, finished, hung, i != w.killedIn)
	}
}
