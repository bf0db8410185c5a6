package outline

import "slices"

// allowance is less for a directory so far down its parent's names that only its weight can get it shown.
func (t *Tree) allowance(parent, dir *directory) int {
	if dir.depth > min(t.budget, parent.allowance)/2 {
		return parent.allowance / parent.width / 2
	}
	return parent.allowance / parent.width
}

func (t *Tree) allows(dir *directory, depth int) bool {
	return depth <= t.budget && (!t.tight || depth <= dir.allowance)
}

func (t *Tree) wants(parent, dir *directory) bool {
	size := len(dir.path) - len(parent.path)
	return t.allows(parent, max(dir.depth+size, minAllowance)) || t.allows(parent, max(size, minAllowance)) && t.isHeavy(parent, dir)
}

func (t *Tree) isHeavy(parent, dir *directory) bool {
	return dir.count*heavyShare >= parent.count || !t.Totals && dir.sums[0]*heavyShare > parent.sums[0]
}

// hold counts bytes that are kept. When they have doubled, it trims the
// directories whose allowance has shrunk since they were read.
func (t *Tree) hold(size int) {
	t.held += size
	if t.held <= t.limit {
		return
	}
	t.tight = true
	t.held = 0
	for i, dir := range t.open {
		if i > 0 {
			dir.allowance = t.allowance(t.open[i-1], dir)
		}
		t.trim(dir)
	}
	t.limit = max(t.limit, 2*t.held)
}

func (t *Tree) trim(dir *directory) {
	dir.files = slices.DeleteFunc(dir.files, func(f file) bool { return !t.allows(dir, f.depth+Size(f.name)) })
	if len(dir.files) < cap(dir.files)/4 {
		dir.files = append([]file(nil), dir.files...)
	}
	for _, file := range dir.files {
		t.held += Size(file.name) + len(file.note) + itemOverhead
	}
	dir.dirs = slices.DeleteFunc(dir.dirs, func(sub *directory) bool {
		switch {
		case sub.isOpen:
		case t.wants(dir, sub):
			sub.allowance = t.allowance(dir, sub)
			t.held += len(sub.path)
			t.trim(sub)
		default:
			dir.lossy = true
			delete(dir.byPath, sub.path)
			return true
		}
		return false
	})
}
