package formats

import "github.com/pith/pith/pipeline"

// DidNotFinish is the note of a test that started and got no result.
const DidNotFinish = "did not finish"

// AsFlaky turns the failure of a test that passed when it was run again into a warning.
func AsFlaky(record *pipeline.Record) *pipeline.Record {
	record.Role = pipeline.Entry
	record.Level = pipeline.Warn
	record.Text = "passed on a rerun: " + record.Text
	return record
}
