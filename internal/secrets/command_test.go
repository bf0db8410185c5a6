package secrets

import (
	"strings"
	"testing"
)

func FuzzFindCommand(f *testing.F) {
	for _, line := range []string{"::add-mask::a", " ::a b=c::d ##[add-mask]e%0Af", "x ##[debug]y", "::", "##["} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		command, ok := FindCommand(line)
		if !strings.HasPrefix(line, command.Head) || len(command.Head)+len(command.Value) > len(line) || ok == (command.Head == "") {
			t.Errorf("got %+v, %t", command, ok)
		}
	})
}
