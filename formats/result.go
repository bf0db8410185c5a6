package formats

import "github.com/pith/pith/pipeline"

// DidNotFinish is the note of a test that started and got no result.
const DidNotFinish = "did not finish"

// FlakyLabel starts the warning about a test that failed and then passed.
const FlakyLabel = "passed on a rerun: "

// AsFlaky turns the failure of a test that passed when it was run again into a warning.
func AsFlaky(record *pipeline.Record) *pipeline.Record {
	record.Role = pipeline.Entry
	record.Level = pipeline.Warn
	record.Text = FlakyLabel + record.Text
	return record
}
