package action

import (
	"testing"

	"github.com/pith/pith/pipeline"
)

func TestWhereASelectorStarts(t *testing.T) {
	summary := &pipeline.Summary{Ref: "3e35712ad529", Groups: []*pipeline.Group{
		{Number: 1, Level: pipeline.Fail, First: 10, Count: 1},
		{Number: 2, Level: pipeline.Fail, First: 20, Count: 1},
		{Number: 3, Level: pipeline.Warn, First: 30, Count: 2},
		{Level: pipeline.Info, First: 40, Count: 1},
	}}
	for selector, want := range map[string]string{
		"g2": "`L20`", "g2-3": "`L20`, `L30` and later", "fail": "`L10`, `L20`", "g9": "", "L1-2": "", "J1": "", "": "", "what": "",
	} {
		if got := startsOf(summary, selector); got != want {
			t.Errorf("%q starts at %q; want %q", selector, got, want)
		}
	}
}
