package formats_test

import (
	"slices"
	"testing"

	"github.com/pith/pith/formats"
)

func TestAhead(t *testing.T) {
	read := 0
	ahead := formats.Ahead(func(yield func(string) bool) {
		for i, text := range []string{"", "a", "", "b", "end", "c"} {
			read = i + 1
			if !yield(text) {
				return
			}
		}
	})
	is := func(want string) func(string) bool {
		return func(text string) bool { return text == want }
	}
	got := []bool{
		ahead.NonBlank().Next() == "a",
		ahead.Any(is("c")),
		ahead.Skip(1).Next() == "a",
		ahead.Until(is("end")).Any(is("b")),
		!ahead.Until(is("end")).Any(is("c")),
		ahead.NonBlank().Limit(2).Any(is("b")),
		!ahead.NonBlank().Limit(2).Any(is("end")),
	}
	if wrong := slices.Index(got, false); wrong >= 0 {
		t.Errorf("answer %d is wrong", wrong)
	}
	if read != 4 {
		t.Errorf("Limit read %d lines, want 4", read)
	}
}
