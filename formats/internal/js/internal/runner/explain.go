package runner

import (
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/pipeline"
)

// Explain gives an error that has been read to its test. Jest and Vitest print
// one for each error of a test, after a listing that may leave out its suites.
// Separator stands between the titles in a test's name.
func Explain(run *testrun.Run, failure *Failure, separator string) *testrun.Test {
	id := testrun.ID{Scope: failure.Scope, Name: failure.Text}
	if _, title, inSuite := scan.CutLast(id.Name, separator); inSuite && run.Find(id) == nil {
		listed := run.Find(testrun.ID{Scope: id.Scope, Name: title})
		if listed != nil && !listed.Explained() {
			run.Drop(listed)
		}
	}
	test := run.ExplainMore(nil, id)
	if !test.OwnMessage {
		// The first error replaces the listing's short form of it.
		test.OwnMessage = true
		test.Heading = failure.Heading
		test.Place = failure.Place
		test.Detail = failure.Detail
		failure.Detail = pipeline.Detail{}
	}
	test.Record.Absorb(failure.Record)
	return test
}
