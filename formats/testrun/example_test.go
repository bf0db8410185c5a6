package testrun_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/pith/pith"
	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/pipeline"
)

// checksParser reads a runner that lists its results first and explains them later.
type checksParser struct{ *testrun.Run }

func (p checksParser) Read(line *pipeline.Line) formats.Verdict {
	word, rest, _ := strings.Cut(line.Text, " ")
	id := testrun.ID{Name: rest}
	switch {
	case word == "GOOD":
		p.Result(line, id, pipeline.Pass)
	case word == "BAD":
		p.Result(line, id, pipeline.Fail)
	case word == "WHY":
		p.Explain(line, id)
	case word == "|" && p.LastFailure() != nil:
		p.LastFailure().Show(line, rest, pipeline.Cause)
	case word == "DONE":
		p.End(pipeline.Ending{})
		return formats.TakeLast
	default:
		return formats.Pass
	}
	return formats.Take
}

func Example() {
	checks := &formats.Format{
		Name:   "checks",
		Family: pipeline.Tests,
		Signs:  formats.Prefixes("GOOD ", "BAD "),
		New: func(out *formats.Output) formats.Parser {
			return checksParser{testrun.New(out, testrun.Options{})}
		},
	}
	input := "GOOD pays\nBAD adds\nBAD adds\nWHY adds\n| 1 is not 2\nWHY adds\n| no cart\nDONE\n"
	options := pith.Options{Formats: []*formats.Format{checks}, NoStore: true}
	report, err := pith.Reduce(context.Background(), strings.NewReader(input), options)
	if err != nil {
		log.Fatal(err)
	}
	for _, group := range report.Groups {
		if group.Level == pipeline.Fail {
			fmt.Println(group.Name()+":", group.Detail.Quotes[0].Text)
		}
	}
	// Output:
	// adds: 1 is not 2
	// adds #2: no cart
}
