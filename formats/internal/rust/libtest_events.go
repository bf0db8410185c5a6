package rust

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pith/pith/pipeline"
)

// The starts of the lines of `--format json`.
const (
	suiteEvent = `{ "type": "suite"`
	testEvent  = `{ "type": "test"`
)

func (r *testRun) readEvent(line *pipeline.Line) {
	text := line.Text
	event := gjson.Get(text, "event").Str
	if strings.HasPrefix(text, suiteEvent) {
		if event == "started" {
			r.begin()
			return
		}
		count := func(key string) int { return int(gjson.Get(text, key).Int()) }
		r.running().end(&pipeline.TestCounts{Passed: count("passed"), Failed: count("failed"), Skipped: count("ignored")})
		r.suite = nil
		return
	}
	suite, name := r.running(), gjson.Get(text, "name").Str
	switch event {
	case "started":
		suite.find("", name).Cover(line)
	case "ok":
		suite.finish(name, pipeline.Pass, line)
	case "ignored":
		suite.finish(name, pipeline.Skip, line)
	case "failed":
		suite.finish(name, pipeline.Fail, line)
		failed := suite.find("", name)
		for row := range strings.SplitSeq(gjson.Get(text, "stdout").Str, "\n") {
			failed.add(row, 0)
		}
		for row := range strings.SplitSeq(gjson.Get(text, "message").Str, "\n") {
			failed.message.Add(row, 0)
		}
	}
}
