package testrun_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith/formats/testrun"
)

func TestExplanationsThatNothingNames(t *testing.T) {
	for actions, want := range map[string][]string{
		"explain x one, explain y two, recap a, recap b, match":  {"a | one", "b | two"},
		"explain a one, explain y two, recap a, recap b, match":  {"a | one", "b | two"},
		"explain a one, explain y two, recap a, fold 1":          {"a | one | two"},
		"explain a one, explain y two, fold 2":                   {"a | one", "y | two"},
		"explain a one, explain y two, explain z three, fold 1":  {"a | one | two | three"},
		"explain a one, explain b two, recap a, recap b, fold 1": {"a | one", "b | two"},
		"explain y one, fold 0":                                  nil,
	} {
		var got []string
		for _, record := range play(testrun.Options{}, strings.Split(actions, ", ")) {
			if strings.Contains(record, " | ") {
				_, failure, _ := strings.Cut(record, " ")
				got = append(got, failure)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", actions, got, want)
		}
	}
}
