package terraform

import (
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/pith/pith/formats/internal/outline"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/internal/words"
	"github.com/pith/pith/pipeline"
)

const (
	// maxEdits is how many lines of a change are kept, and as many again that give a reason.
	maxEdits = 40
	// maxDepth is how many nested blocks are named before an attribute.
	maxDepth = 16
	computed = "(known after apply)"
)

// An action is what a plan does to a resource. Actions are shown in this order.
type action uint8

const (
	destroy action = iota
	replace
	forget
	update
	create
	adopt
	move
	read
	drift
	actionCount
)

func (a action) String() string {
	return [...]string{"DESTROY", "REPLACE", "FORGET", "UPDATE", "CREATE", "IMPORT", "MOVE", "READ", "CHANGED OUTSIDE"}[a]
}

// losesData reports whether an existing object is deleted.
func (a action) losesData() bool { return a == destroy || a == replace }

// phrases follow the address in the comment above a change.
var phrases = []struct {
	text   string
	action action
	// isReason says that the phrase tells more than its action.
	isReason bool
}{
	{" will be destroyed", destroy, false},
	{" is tainted, so ", replace, true},
	{" must be replaced", replace, false},
	{" will be replaced", replace, true},
	{" will no longer be managed by ", forget, false},
	{" will be removed from the ", forget, false},
	{" will be updated in-place", update, false},
	{" will be created", create, false},
	{" will be imported", adopt, false},
	{" has moved to ", move, true},
	{" will be read during apply", read, false},
	{" has changed", drift, false},
	{" has been changed", drift, false},
	{" has been deleted", drift, true},
}

// A change is what a plan says of one resource.
type change struct {
	action  action
	address string
	lines   pipeline.LineRange
	// reasons say why the action is taken, and edits what it alters.
	reasons, edits lineList
	// parents are the blocks and maps that the next line is in.
	parents []parent
}

type parent struct {
	name        string
	indent      int
	editsBefore lineList
}

// parseHeading reads "  # aws_instance.web will be created".
func parseHeading(text string) (*change, bool) {
	comment, isComment := scan.CutPrefix(text, "  # ", " # ")
	if !isComment || strings.HasPrefix(comment, "(") {
		return nil, false
	}
	for _, phrase := range phrases {
		address, rest, found := scan.CutLast(comment, phrase.text)
		if !found || strings.Contains(rest, `"]`) && phrase.action != move {
			continue // A key in an address may hold any words.
		}
		c := &change{action: phrase.action, address: pipeline.Copy(address)}
		if phrase.isReason {
			c.addReason(comment[len(address)+1:])
		}
		return c, true
	}
	return nil, false
}

func (c *change) addReason(text string) { c.reasons.add(text) }

// digest is the same for changes that are alike.
func (c *change) digest() digest { return digest{c.reasons.hash, c.edits.hash} }

type digest struct{ reasons, edits uint64 }

// add reads a line below the heading.
func (c *change) add(text string) {
	// The lines of a resource's attributes are indented at least this far.
	const attributeIndent = 6
	start := scan.Indent(text)
	if start < attributeIndent {
		if note, isNote := scan.CutPrefix(text, "  # ", " # "); isNote {
			c.addReason(note)
		}
		return
	}
	rest, isEdit := scan.CutPrefix(text[start:], "+ ", "- ", "~ ", "-/+ ", "+/- ")
	indent := len(text) - len(rest)
	c.closeParents(indent, rest)
	bare, forces := strings.CutSuffix(rest, " # forces replacement")
	opens := scan.HasSuffix(bare, "{", "[", "(", "<<-EOT")
	switch sign := text[start:indent]; {
	case forces:
		c.addReason(sign + c.qualify(rest))
	case isEdit && !opens && !c.isImplied(rest):
		c.edits.add(sign + c.qualify(rest))
	}
	if opens && len(c.parents) < maxDepth {
		name, _, _ := strings.Cut(rest, " ")
		c.parents = append(c.parents, parent{pipeline.Copy(strings.Trim(name, "{[(")), indent, c.edits})
	}
}

// closeParents leaves the parents that a line at indent is outside of. If one
// turns out to be computed, what it seemed to lose is no edit.
func (c *change) closeParents(indent int, text string) {
	for len(c.parents) > 0 {
		last := c.parents[len(c.parents)-1]
		if last.indent < indent {
			return
		}
		if scan.HasPrefix(text, "} -> "+computed, "] -> "+computed, ") -> "+computed, "EOT -> "+computed) {
			c.edits = last.editsBefore
		}
		c.parents = c.parents[:len(c.parents)-1]
	}
}

// isImplied reports whether an edit only follows from the action.
func (c *change) isImplied(text string) bool {
	return c.action == destroy || c.action == forget || strings.HasSuffix(text, computed)
}

// qualify puts the names of the parents before an attribute or an element.
func (c *change) qualify(text string) string {
	var path string
	for _, parent := range c.parents {
		path = pipeline.Clip(words.Join(".", path, parent.name), outline.Width)
	}
	name, value, hasValue := strings.Cut(text, " = ")
	if !hasValue {
		return words.Join(": ", path, text)
	}
	return words.Join(".", path, strings.TrimRight(name, " ")) + " = " + value
}

// A lineList keeps its first lines, and a count and a hash of all.
type lineList struct {
	kept  []string
	count int
	hash  uint64
}

func (l *lineList) add(text string) {
	l.count++
	l.hash = xxh3.HashStringSeed(text, l.hash)
	if len(l.kept) < maxEdits {
		l.kept = append(l.kept, pipeline.Copy(text))
	}
}
