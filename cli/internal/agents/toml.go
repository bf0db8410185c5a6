package agents

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

func parseTOML[T any](text string, into *T) error {
	err := toml.Unmarshal([]byte(strings.TrimPrefix(text, byteOrderMark)), into)
	if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
		row, _ := fault.Position()
		return fmt.Errorf("line %d: %w", row, err)
	}
	return err
}

// tomlValues returns a file's values as text, each under its keys with a NUL after each key.
// So two files compare equal however their tables are written.
func tomlValues(text string) (map[string]string, error) {
	var root map[string]any
	err := parseTOML(text, &root)
	values := map[string]string{}
	flatten(values, "", root)
	return values, err
}

func flatten(values map[string]string, prefix string, table map[string]any) {
	for key, value := range table {
		if inner, isTable := value.(map[string]any); isTable {
			flatten(values, prefix+key+"\x00", inner)
		} else {
			values[prefix+key+"\x00"] = fmt.Sprint(value)
		}
	}
}
