package agents

import (
	"errors"
	"fmt"
	"maps"
	"strings"
)

// A codexVariable is in the settings for what Codex gives its model's commands, and not its
// hooks or servers. TOML has many ways to write that table, so an edit tries each way, and
// the parser says which one changes nothing else.
type codexVariable struct{ name, value string }

func codexVariables(text string) (map[string]string, error) {
	var config struct {
		Policy struct{ Set map[string]string } `toml:"shell_environment_policy"`
	}
	err := parseTOML(text, &config)
	return config.Policy.Set, err
}

func (v codexVariable) setting() string { return fmt.Sprintf("%s = %q", v.name, v.value) }

func (v codexVariable) table() string {
	return "[shell_environment_policy.set]\n" + v.setting() + "\n"
}

// splices are the ways to write the setting into a table that is there already.
func (v codexVariable) splices() []string {
	s := v.setting()
	return []string{"\nset." + s, "\nshell_environment_policy.set." + s, "\n" + s, " " + s + ",", s}
}

// add keeps a value that the user has set.
func (v codexVariable) add(text string) (string, error) {
	variables, err := codexVariables(text)
	if _, isSet := variables[v.name]; err != nil || isSet {
		return text, err
	}
	candidates := []string{appendParagraph(text, v.table())}
	for _, at := range spliceOffsets(text) {
		for _, splice := range v.splices() {
			candidates = append(candidates, text[:at]+inLineEndsOf(text, splice)+text[at:])
		}
	}
	for _, candidate := range candidates {
		if v.isOnlyAddition(text, candidate) {
			return candidate, nil
		}
	}
	return "", errors.New("its shell_environment_policy cannot be edited; add " + v.setting() + " to its `set` yourself")
}

// spliceOffsets returns the end and the innermost brace of each line that names the policy or its `set`.
func spliceOffsets(text string) (offsets []int) {
	start := 0
	for line := range strings.Lines(text) {
		if strings.Contains(line, "shell_environment_policy") || strings.HasPrefix(strings.TrimSpace(line), "set") {
			offsets = append(offsets, start+len(strings.TrimRight(line, "\r\n")))
			if brace := strings.LastIndexByte(line, '{'); brace >= 0 {
				offsets = append(offsets, start+brace+1)
			}
		}
		start += len(line)
	}
	return offsets
}

func (v codexVariable) remove(text string) (string, error) {
	variables, err := codexVariables(text)
	if err != nil || variables[v.name] != v.value {
		return text, err
	}
	withoutTable, _ := paragraph(v.table()).remove(text)
	candidates := []string{withoutTable}
	for _, splice := range v.splices() {
		candidates = append(candidates, strings.Replace(text, inLineEndsOf(text, splice), "", 1))
	}
	for _, candidate := range candidates {
		if v.isOnlyAddition(candidate, text) {
			return candidate, nil
		}
	}
	return text, nil // The user has rewritten it, so it is theirs.
}

func (v codexVariable) isOnlyAddition(before, after string) bool {
	key := "shell_environment_policy\x00set\x00" + v.name + "\x00"
	had, errBefore := tomlValues(before)
	has, errAfter := tomlValues(after)
	if errBefore != nil || errAfter != nil || had[key] != "" {
		return false
	}
	had[key] = v.value
	return maps.Equal(had, has)
}
