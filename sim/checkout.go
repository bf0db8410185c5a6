package sim

import "slices"

// A tree is the state of a checkout's files. Equal numbers mean equal files.
type tree struct {
	commit, files int
}

// isClean holds because a commit is numbered after its files.
func (t tree) isClean() bool { return t.commit == t.files }

// A checkout is a worktree in which someone edits, stashes and commits between runs.
type checkout struct {
	*world
	tree
	// versions holds the code of each state of the files.
	versions [][]module
	// stashed is the state that was put aside, and left the commit before the last move.
	stashed *tree
	left    int
	// editedModule and editedCheck are the test that is being worked on.
	editedModule, editedCheck int
}

// newCheckout returns a clean, green checkout with one flaky test.
func newCheckout(seed uint64) *checkout {
	const modules, checks = 2, 4
	c := &checkout{world: newWorld(seed, modules, checks)}
	c.killedIn = modules
	c.modules[0].checks[0].flaky = true
	c.versions = [][]module{c.modules}
	return c
}

// act does what a developer may do between two runs, and returns its name.
func (c *checkout) act() (action string) {
	switch {
	case c.oneIn(3):
		action = "rerun"
	case c.stashed != nil:
		action = "stash pop"
		c.tree = *c.stashed
		c.stashed = nil
	case !c.isClean() && c.oneIn(3):
		action = "stash"
		c.stashed = &tree{c.commit, c.files}
		c.files = c.commit
	case !c.isClean() && c.oneIn(2):
		action = "commit"
		c.commit = c.files
	case c.isClean() && c.oneIn(3):
		action = "pull"
		c.edit()
		c.moveTo(c.files)
	case c.isClean() && c.left != c.commit && c.oneIn(2):
		action = "switch"
		c.moveTo(c.left)
	default:
		action = "edit"
		c.edit()
	}
	c.modules = cloneModules(c.versions[c.files])
	for _, m := range c.modules {
		for i := range m.checks {
			if m.checks[i].flaky && c.oneIn(4) {
				m.checks[i].status = fails
			}
		}
	}
	return action
}

func (c *checkout) moveTo(commit int) {
	c.left = c.commit
	c.tree = tree{commit, commit}
}

// edit breaks or repairs a test, or makes it fail in another way.
func (c *checkout) edit() {
	modules := cloneModules(c.versions[c.files])
	if c.oneIn(2) {
		c.editedModule = c.IntN(len(modules))
		c.editedCheck = c.IntN(len(modules[0].checks))
	}
	edited := &modules[c.editedModule].checks[c.editedCheck]
	switch {
	case edited.status == passes:
		edited.status = fails
	case c.oneIn(3):
		edited.message++
	default:
		edited.status = passes
	}
	c.files = len(c.versions)
	c.versions = append(c.versions, modules)
}

// narrow leaves one test for this run, and returns it. That is mostly the one last edited.
func (c *checkout) narrow() subject {
	m := c.modules[c.editedModule]
	chosen := m.checks[c.editedCheck]
	if c.oneIn(4) {
		chosen = m.checks[0]
	}
	c.modules = []module{{name: m.name, checks: []check{chosen}}}
	return subject{scope: m.name, name: chosen.name}
}

func cloneModules(modules []module) []module {
	clone := slices.Clone(modules)
	for i := range clone {
		clone[i].checks = slices.Clone(clone[i].checks)
	}
	return clone
}
