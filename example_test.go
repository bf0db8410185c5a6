package pith_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/reugn/go-streams"
	"github.com/reugn/go-streams/extension"
	"github.com/reugn/go-streams/flow"

	"github.com/pith/pith"
	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/builtin"
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/sinks"
	"github.com/pith/pith/stages"
)

func ExampleReduceFiles() {
	report, err := pith.ReduceFiles(context.Background(), pith.Files(
		"testdata/formats/junit/ctest/input.txt",
		"testdata/formats/junit/phpunit/input.txt",
	), pith.Options{NoStore: true})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(len(report.Inputs), "files,", report.Counts.Failed, "failed")
	// Output: 2 files, 6 failed
}

func ExampleReduce() {
	output := strings.Repeat("INFO order 17 shipped\n", 1000) + "ERROR label printer is out of paper\n"
	report, err := pith.Reduce(context.Background(), strings.NewReader(output), pith.Options{NoStore: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(report.Text)
	// Output:
	// [pith] log, 1,001 lines (22.0 kB)
	// 1 error
	// ERRORS (1 kind, 1 line):
	// - ERROR label printer is out of paper
	// OTHER (1 kind, 1,000 lines):
	// - x1,000 INFO order 17 shipped
}

func Example_customFormat() {
	checks := &formats.Format{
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
	output := strings.Repeat("CHECK shelves\n", 40) + "CHECK doors broke: the third one sticks\n"
	report, err := pith.Reduce(context.Background(), strings.NewReader(output), pith.Options{NoStore: true, Formats: []*formats.Format{checks}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(report.Text)
	// Output:
	// [pith] checks output, 41 lines (600 B)
	// tests: 40 passed, 1 failed
	// FAILED (1):
	// - doors
	//     the third one sticks
	// not shown: 40 passed tests
}

func Example_customStage() {
	// A health check that fails is routine in this service.
	quiet := func(g *pipeline.Graph) streams.Flow {
		return stages.EachRecord(g, "quiet health checks", func(record *pipeline.Record) {
			if strings.Contains(record.Text, "/healthz") {
				record.Level = pipeline.Info
			}
		})
	}
	output := "ERROR GET /healthz timed out\nERROR GET /orders timed out\n"
	report, err := pith.Reduce(context.Background(), strings.NewReader(output),
		pith.Options{NoStore: true, Stages: []func(*pipeline.Graph) streams.Flow{quiet}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Counts.Errors, "error")
	// Output: 1 error
}

// The stages between plain go-streams connectors: lines come from one channel,
// and the report goes into another.
func Example_goStreams() {
	lines, reports := make(chan any), make(chan any, 1)
	go func() {
		defer close(lines)
		for n := range 500 {
			lines <- fmt.Sprintf("WARN retry %d of the stock feed", n)
		}
	}()

	g, registry := pipeline.NewGraph(context.Background()), builtin.Formats()
	view := sinks.ReportView(sinks.ReportOptions{Preserve: []pipeline.Level{pipeline.Warn}})
	extension.NewChanSource(lines).
		Via(flow.NewMap(func(line string) []byte { return []byte(line + "\n") }, 1)).
		Via(pipeline.Chunks(g)).
		Via(stages.Strip(g)).
		Via(stages.Detect(g, registry)).
		Via(stages.Tokenize(g, registry, stages.TokenizeOptions{})).
		Via(stages.Classify(g)).
		Via(stages.Fingerprint(g)).
		Via(stages.Group(g, stages.GroupOptions{})).
		Via(sinks.Allocate(g, view, 1000)).
		Via(sinks.Render(g)).
		Via(flow.NewMap(func(report *sinks.Report) string { return report.Text }, 1)).
		To(extension.NewChanSink(reports))
	if err := g.Wait(); err != nil {
		log.Fatal(err)
	}
	fmt.Print(<-reports)
	// Output:
	// [pith] log, 500 lines (16.4 kB)
	// 500 warnings
	// WARNINGS (1 kind, 500 lines):
	// - x500 WARN retry 0 of the stock feed
}
