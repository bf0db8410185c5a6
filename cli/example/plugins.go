package main

import (
	"regexp"
	"strings"

	"github.com/reugn/go-streams"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages"
)

// checks reads the lines "CHECK name" and "CHECK name broke: problem".
var checks = &formats.Format{
	Name:   "checks",
	Family: pipeline.Tests,
	Signs:  formats.Prefixes("CHECK "),
	New: func(out *formats.Output) formats.Parser {
		return formats.ParserFunc(func(line *pipeline.Line) formats.Verdict {
			rest, ok := strings.CutPrefix(line.Text, "CHECK ")
			if !ok {
				return formats.Leave
			}
			name, problem, failed := strings.Cut(rest, " broke: ")
			test := pipeline.NewRecord(pipeline.Test, pipeline.Pass, name)
			test.Cover(line)
			if failed {
				test.Level = pipeline.Fail
				test.Say(problem, pipeline.Cause)
			}
			out.Emit(test)
			return formats.Take
		})
	},
}

// quietHealthChecks is for a service in which a failed health check is routine.
func quietHealthChecks(g *pipeline.Graph) streams.Flow {
	return stages.EachRecord(g, "quiet health checks", func(record *pipeline.Record) {
		if strings.Contains(record.Text, "/healthz") {
			record.Level = pipeline.Info
		}
	})
}

var customerID = regexp.MustCompile(`customer-\d+`)

func hideCustomers(text string) string { return customerID.ReplaceAllString(text, "customer-***") }
