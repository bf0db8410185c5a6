package rust

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/pipeline"
)

// The starts of the lines of `--format json`.
const (
	suiteEvent = `{ "type": "suite"`
	testEvent  = `{ "type": "test"`
)

func (p *libtestParser) readEvent(line *pipeline.Line) {
	text := line.Text
	event := gjson.Get(text, "event").Str
	if strings.HasPrefix(text, suiteEvent) {
		if event == "started" {
			p.begin()
			return
		}
		count := func(key string) int { return int(gjson.Get(text, key).Int()) }
		p.running().end(&pipeline.TestCounts{Passed: count("passed"), Failed: count("failed"), Skipped: count("ignored")})
		p.suite = nil
		return
	}
	suite := p.running()
	name := gjson.Get(text, "name").Str
	switch event {
	case "started":
		p.run.Start(line, testrun.ID{Name: name})
	case "ok":
		suite.finish(name, pipeline.Pass, line)
	case "ignored":
		suite.finish(name, pipeline.Skip, line)
	case "failed":
		failed := weigherOf(suite.finish(name, pipeline.Fail, line))
		for row := range strings.SplitSeq(gjson.Get(text, "stdout").Str, "\n") {
			failed.Add(row, 0)
		}
		for row := range strings.SplitSeq(gjson.Get(text, "message").Str, "\n") {
			failed.message.Add(row, 0)
		}
		failed.Finish()
	}
}
