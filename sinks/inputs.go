package sinks

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/pith/pith/internal/words"
	"github.com/pith/pith/pipeline"
)

// inputCount says how many files were read, if the input was made of files.
func (l *layout) inputCount() string {
	if len(l.Inputs) == 0 {
		return ""
	}
	return words.Count(len(l.Inputs), "file")
}

// troubledInputs names the files whose jobs failed, and those that are cut off.
func (l *layout) troubledInputs(maxName int) string {
	var failed, cutOff []string
	for _, input := range l.Inputs {
		name := pipeline.ClipPath(input.Name, maxName)
		if len(input.FailedSteps) > 0 {
			failed = append(failed, name+pipeline.Parenthesize(pipeline.Clip(input.FailedSteps[0].Name, maxName)))
		}
		if input.CutOff {
			cutOff = append(cutOff, name)
		}
	}
	return words.Join("; ", l.listNamed("failed: ", failed), l.listNamed("cut off: ", cutOff))
}

func (l *layout) listNamed(label string, names []string) string {
	const share = 8
	if len(names) == 0 {
		return ""
	}
	text := label + names[0]
	for i, name := range names[1:] {
		if len(text)+len(name) > l.budget/share {
			return text + " and " + words.Number(len(names)-1-i) + " more"
		}
		text += ", " + name
	}
	return text
}

// onlyInput returns the name of the file that has all of a group, or "".
func (l *layout) onlyInput(group *pipeline.Group) string {
	if len(group.Inputs) != 1 {
		return ""
	}
	return pipeline.ClipPath(l.Inputs[group.Inputs[0].Index].Name, l.lineWidth())
}

// spreadOverInputs writes "in a.log x3, b.log, other files x40" for a group that is in several files.
func (l *layout) spreadOverInputs(group *pipeline.Group) string {
	if len(group.Inputs) < 2 {
		return ""
	}
	return l.countByInput(group.Inputs, group.Count)
}

// inputsOfTests says in the same way which files some tests are in, if there are several.
func (l *layout) inputsOfTests(tests []*pipeline.Group) string {
	counts := map[int]int{}
	for _, test := range tests {
		if len(test.Inputs) > 0 {
			counts[test.Inputs[0].Index]++
		}
	}
	if len(counts) == 0 {
		return ""
	}
	var inputs []pipeline.FileCount
	for _, index := range slices.Sorted(maps.Keys(counts)) {
		inputs = append(inputs, pipeline.FileCount{Index: index, Count: counts[index]})
	}
	return l.countByInput(inputs, len(tests))
}

// countByInput names the first few files however long their paths are. Where not
// all paths fit, the directory that they share is written once: "in logs/{a.log, b.log}".
func (l *layout) countByInput(inputs []pipeline.FileCount, total int) string {
	names, others := l.nameInputs(inputs, "", total)
	list := strings.Join(names, ", ")
	root := sharedDirectory(inputs, func(input pipeline.FileCount) string { return l.Inputs[input.Index].Name })
	isLong := len(names) < len(inputs) || len(list) > l.lineWidth()/3
	if isLong && root != "" && len(inputs) > 1 {
		names, others = l.nameInputs(inputs, root, total)
		list = pipeline.ClipPath(root, l.lineWidth()/3) + "{" + strings.Join(names, ", ") + "}"
	}
	if others > 0 {
		list += ", other files x" + words.Number(others)
	}
	return "in " + list
}

// nameInputs returns as many names below root as fit, and what they leave of the total.
func (l *layout) nameInputs(inputs []pipeline.FileCount, root string, total int) (names []string, others int) {
	const alwaysNamed = 3
	others = total
	size := 0
	for _, input := range inputs {
		name := pipeline.ClipPath(l.Inputs[input.Index].Name[len(root):], l.lineWidth()/3)
		if input.Count > 1 {
			name += " x" + words.Number(input.Count)
		}
		size += len(name) + len(", ")
		if len(names) >= alwaysNamed && size > l.lineWidth()/3 {
			break
		}
		names = append(names, name)
		others -= input.Count
	}
	return names, others
}

// ofInput adds to a title the name of the file that holds a line, if there are several.
func (l *layout) ofInput(title string, line int) string {
	return words.Join(" of ", title, pipeline.ClipPath(l.InputAt(line).Name, l.lineWidth()))
}

// offerHeadings makes each line of a passage need the heading of its file.
func (l *layout) offerHeadings(passage *passage) {
	if len(l.Inputs) == 0 {
		return
	}
	for _, number := range slices.Sorted(maps.Keys(passage.picks)) {
		input, pick := l.InputAt(number), passage.picks[number]
		heading := pipeline.Quote{Text: strings.TrimSuffix(pipeline.FileHeading(input.Name), "\n"), Line: input.Lines.First}
		if number != heading.Line {
			passage.offer(heading, pick.Rank)
			pick.Needs = cmp.Or(pick.Needs, passage.picks[heading.Line])
		}
	}
}

// titledByInput returns a passage under its title, in one part for each file.
func (l *layout) titledByInput(whole *passage, title string) *pipeline.Node {
	if len(l.Inputs) == 0 {
		return whole.titled(title)
	}
	var parts []*passage
	for _, number := range slices.Sorted(maps.Keys(whole.picks)) {
		if len(parts) == 0 || !parts[len(parts)-1].lines.Holds(number) {
			part := newPassage(pipeline.LineRange{First: number, Last: min(max(l.InputAt(number).Lines.Last, number), whole.lines.Last)}, whole.format)
			part.blank = whole.blank
			parts = append(parts, part)
		}
		parts[len(parts)-1].picks[number] = whole.picks[number]
	}
	node := &pipeline.Node{WithChildren: true}
	for _, part := range parts {
		node.Children = append(node.Children, part.titled(l.ofInput(title, part.lines.First)))
	}
	return node
}
