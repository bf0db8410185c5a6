package action_test

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A runnerModel reads what steps print as GitHub's runner does. A line is a command, or else
// it is offered to the problem matchers and logged. All that is logged is masked.
type runnerModel struct {
	log   string
	masks []string
	// commands are those that were obeyed, but for groups, masks and matchers. A matcher's find is among them as "matched: LINE".
	commands []string
	// resume is the line that ends a "stop-commands".
	resume string
	// removed holds the owners of the matchers that are switched off.
	removed map[string]bool
}

const knownCommands = `((?i)add-mask|group|endgroup|error|warning|notice|debug|echo|stop-commands|set-output|save-state|set-env|add-path|add-matcher|remove-matcher)`

var (
	currentCommand = regexp.MustCompile(`^\s*::` + knownCommands + `(?: .*?)?::(.*)`)
	olderCommand   = regexp.MustCompile(`##\[` + knownCommands + `(?: .*?)?\](.*)`)
	// matchers are by their owners, which are also the names of their files, but for Go's.
	matchers = map[string]*regexp.Regexp{
		"go": regexp.MustCompile(`\.go:\d`), "tsc": regexp.MustCompile(`\(\d+,\d+\): error TS`), "csc": regexp.MustCompile(`\(\d+,\d+\): error CS`),
		"eslint-compact": regexp.MustCompile(`line \d+, col \d+`), "eslint-stylish": regexp.MustCompile(`^\s+\d+:\d+\s+error`),
		"python": regexp.MustCompile(`File ".*", line \d+`), "java": regexp.MustCompile(`Exception in thread`),
	}
)

func (m *runnerModel) read(printed string) {
	for line := range strings.FieldsFuncSeq(printed, func(r rune) bool { return r == '\n' || r == '\r' }) {
		found := currentCommand.FindStringSubmatch(line)
		if found == nil {
			found = olderCommand.FindStringSubmatch(line)
		}
		if m.resume != "" && line == m.resume {
			m.resume = ""
			continue
		}
		if found != nil && m.resume == "" {
			m.obey(line, strings.ToLower(found[1]), strings.NewReplacer("%0D", "\r", "%0A", "\n", "%25", "%").Replace(found[2]))
			continue
		}
		for owner, matcher := range matchers {
			if !m.removed[owner] && matcher.MatchString(line) {
				m.commands = append(m.commands, "matched: "+line)
			}
		}
		m.write(line)
	}
}

func (m *runnerModel) obey(line, name, value string) {
	switch name {
	case "add-mask":
		m.masks = append(m.masks, value)
	case "remove-matcher":
		m.removed[strings.TrimSuffix(strings.TrimPrefix(line, "::remove-matcher owner="), "::")] = true
	case "add-matcher":
		delete(m.removed, strings.NewReplacer(".json", "", "matchers", "go").Replace(filepath.Base(value)))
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
