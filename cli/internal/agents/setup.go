package agents

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/pith/pith/internal/project"
)

const serverName = "MCP server"

// A Place is where an agent is set up.
type Place struct {
	// Dir is the top of a project or, if User is set, the home directory.
	Dir  string
	User bool
}

// Here returns the user's place, or that of the project of the current directory.
func Here(user bool) (Place, error) {
	home, err := os.UserHomeDir()
	if user {
		return Place{Dir: home, User: true}, err
	}
	// A home directory that is kept in git is not the project of all below it.
	if root := project.Find("").Root; !sameFile(root, home) {
		return Place{Dir: root}, nil
	}
	dir, err := os.Getwd()
	return Place{Dir: dir, User: sameFile(dir, home)}, err
}

// A layout is where an agent keeps what pith adds.
type layout struct {
	// base is above all folders that may have been created for the files.
	base string
	// instructionFiles are tried in order. The last is created if none exists.
	instructionFiles []string
	frontMatter      string
	// pointers tell the agent of an instruction file that it would not find by itself.
	pointers []slot

	// wiring makes the agent's commands go through pith by themselves.
	wiring []slot
	// retired is what an earlier pith added, and any set-up takes out.
	retired []slot
	// probe tries the wiring.
	probe probe
	// obstacle says why the wiring cannot be added as things are.
	obstacle error
	// hiddenBy is a file that the agent reads here in place of the one with the wiring.
	hiddenBy string
	// needsRun says that the wiring misses failed commands here, so the instructions ask for `pith run`.
	needsRun bool

	serverFile string
	server     part
	// note is for the user after any set-up, and wiringNote after one with the wiring.
	note, wiringNote string
}

// A part is something that pith adds to a file. Empty text stands for no file.
type part interface {
	// add leaves text as it is if it has the part, and remove if it has not.
	add(text string) (string, error)
	remove(text string) (string, error)
}

// A slot is a part in a file.
type slot struct {
	part
	name, path string
	// isShared marks a file in the user's home that all projects use. Only the user's undo takes it out.
	isShared bool
	// goal is set from the request, and not by a layout.
	goal goal
}

// A goal says what a request does with a slot.
type goal int

const (
	leave goal = iota
	add
	remove
)

func addIf(isWanted bool) goal {
	if isWanted {
		return add
	}
	return leave
}

// A Request says what to set up.
type Request struct {
	Place
	NoHook, MCP bool
	// Undo takes out all that any request adds.
	Undo bool
}

// A Plan is the changes that a request needs. Making it changes nothing.
type Plan struct {
	Changes []*Change
	// Notes say what is left for the user to do.
	Notes []string
}

// Plan reads all files that a request concerns, and fails if one is not understood.
func (a *Agent) Plan(request Request) (*Plan, error) {
	l := a.layout(request.Place)
	if l.obstacle != nil && !request.Undo && !request.NoHook {
		return nil, fmt.Errorf("%w; nothing was changed", l.obstacle)
	}
	slots := l.slots(request)
	plan := &Plan{}
	for len(slots) > 0 {
		path := slots[0].path
		inFile := slices.DeleteFunc(slices.Clone(slots), func(s slot) bool { return s.path != path })
		slots = slices.DeleteFunc(slots, func(s slot) bool { return s.path == path || sameFile(s.path, path) })
		if !request.Undo && !slices.ContainsFunc(inFile, func(s slot) bool { return s.goal != leave }) {
			continue
		}
		change, err := planFile(path, inFile, request.Undo)
		if err != nil {
			return nil, fmt.Errorf("%s: %w; nothing was changed", path, err)
		}
		change.base = l.base
		if change.before != change.after {
			plan.Changes = append(plan.Changes, change)
		}
	}
	if !request.Undo && l.note != "" {
		plan.Notes = append(plan.Notes, strings.TrimSpace(l.note))
	}
	if !request.Undo && !request.NoHook && l.wiringNote != "" {
		plan.Notes = append(plan.Notes, l.wiringNote)
	}
	if !request.Undo && request.NoHook && l.hasWiring() {
		plan.Notes = append(plan.Notes, "The wiring that is already there stays; -undo takes it out.")
	}
	return plan, nil
}

func (l layout) slots(request Request) (slots []slot) {
	lines := instructions{frontMatter: l.frontMatter, isWired: len(l.wiring) > 0 && !l.needsRun && !request.NoHook}
	chosen := chooseFile(l.instructionFiles)
	for i, path := range l.instructionFiles {
		if request.Undo || i == chosen {
			slots = append(slots, slot{part: lines, name: "instructions", path: path, goal: add})
		}
	}
	for _, s := range l.pointers {
		s.goal = add
		slots = append(slots, s)
	}
	for _, s := range l.retired {
		s.goal = remove
		slots = append(slots, s)
	}
	for _, s := range l.wiring {
		if s.isShared && request.Undo && !request.User {
			continue
		}
		s.goal = addIf(!request.NoHook)
		slots = append(slots, s)
	}
	return append(slots, slot{part: l.server, name: serverName, path: l.serverFile, goal: addIf(request.MCP)})
}

// chooseFile prefers the file that has the instructions, then one that has any text.
func chooseFile(paths []string) int {
	texts := make([]string, len(paths))
	for i, path := range paths {
		data, _ := os.ReadFile(path) // If it is chosen, planning says what is wrong with it.
		texts[i] = string(data)
	}
	if at := slices.IndexFunc(texts, func(text string) bool { return hasLine(text, blockStart) }); at >= 0 {
		return at
	}
	if at := slices.IndexFunc(texts, func(text string) bool { return text != "" }); at >= 0 {
		return at
	}
	return len(paths) - 1
}

func planFile(path string, slots []slot, undo bool) (*Change, error) {
	change, err := openChange(path)
	if err != nil {
		return nil, err
	}
	bare, names, err := strip(change.before.text, slots)
	if err != nil {
		return nil, err
	}
	original := change.before
	if len(names) > 0 {
		change.outdated = backupFor(change.target, bare)
		original = change.outdated.read(change.contentFor(bare))
	}
	if undo {
		change.after = original
		change.Removed = names
		return change, change.check()
	}
	for _, slot := range slots {
		if err := change.edit(slot); err != nil {
			return nil, err
		}
	}
	bare, names, err = strip(change.after.text, slots)
	if len(names) == 0 {
		change.after = original
		return change, cmp.Or(err, change.check())
	}
	if original != change.contentFor(bare) {
		change.created = backupFor(change.target, bare)
		change.original = original.text
	}
	return change, cmp.Or(err, change.check())
}

// edit brings a slot to its goal.
func (c *Change) edit(s slot) error {
	if s.goal == leave {
		return nil
	}
	edit, names := s.add, &c.Added
	if s.goal == remove {
		edit, names = s.remove, &c.Removed
	}
	text, err := edit(c.after.text)
	if err == nil && text != c.after.text {
		c.after = content{text, true}
		*names = append(*names, s.name)
	}
	return err
}

// strip returns text without pith's parts, and the names of those that it had.
func strip(text string, slots []slot) (_ string, names []string, err error) {
	for _, slot := range slices.Backward(slots) {
		had := text
		text, err = slot.remove(text)
		if err != nil {
			return "", nil, err
		}
		if text != had {
			names = slices.Insert(names, 0, slot.name)
		}
	}
	return text, names, nil
}
