package action_test

import (
	"regexp"
	"slices"
	"strings"
)

// A runnerModel reads what steps print as GitHub's runner does. A line is a command, or else
// it is offered to the problem matchers and logged. All that is logged is masked.
type runnerModel struct {
	log   string
	masks []string
	// commands are those that were obeyed, but for groups and masks. A matcher's find is among them as "matched: LINE".
	commands []string
	// resume is the line that ends a "stop-commands".
	resume string
}

const knownCommands = `((?i)add-mask|group|endgroup|error|warning|notice|debug|echo|stop-commands|set-output|save-state|set-env|add-path|add-matcher|remove-matcher)`

var (
	currentCommand = regexp.MustCompile(`^\s*::` + knownCommands + `(?: .*?)?::(.*)`)
	olderCommand   = regexp.MustCompile(`##\[` + knownCommands + `(?: .*?)?\](.*)`)
	// matchers stand for those of Go, TypeScript and C#, ESLint, Python and Java, and for one that takes any mention of a failure.
	matchers = regexp.MustCompile(`\.go:\d|\(\d+,\d+\): (error|warning)|line \d+, col \d+|File ".*", line \d+|Exception in thread|(?i:failed)`)
)

func (m *runnerModel) read(printed string) {
	for line := range strings.FieldsFuncSeq(printed, func(r rune) bool { return r == '\n' || r == '\r' }) {
		found := currentCommand.FindStringSubmatch(line)
		if found == nil {
			found = olderCommand.FindStringSubmatch(line)
		}
		if m.resume != "" && line == m.resume {
			m.resume = ""
		}
		if found != nil && m.resume == "" {
			m.obey(line, strings.ToLower(found[1]), strings.NewReplacer("%0D", "\r", "%0A", "\n", "%25", "%").Replace(found[2]))
			continue
		}
		if matchers.MatchString(line) {
			m.commands = append(m.commands, "matched: "+line)
		}
		m.write(line)
	}
}

func (m *runnerModel) obey(line, name, value string) {
	switch name {
	case "add-mask":
		m.masks = append(m.masks, value)
	case "stop-commands":
		m.resume = "::" + value + "::"
	case "group", "endgroup":
		m.write("##[" + name + "]" + value)
	default:
		m.commands = append(m.commands, line)
		m.write("##[" + name + "]" + value)
	}
}

func (m *runnerModel) write(text string) {
	for _, mask := range slices.Backward(m.masks) {
		text = strings.ReplaceAll(text, mask, "***")
	}
	m.log += text + "\n"
}

// unfolded returns the log as its reader first sees it.
func (m *runnerModel) unfolded() (text string) {
	isFolded := false
	for line := range strings.Lines(m.log) {
		switch {
		case strings.HasPrefix(line, "##[group]"):
			isFolded = true
		case strings.HasPrefix(line, "##[endgroup]"):
			isFolded = false
		case !isFolded:
			text += line
		}
	}
	return text
}
