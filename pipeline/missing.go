package pipeline

import "fmt"

// A StageSet is a set of the standard stages that work on batches.
type StageSet uint8

// The members of a StageSet, in the order of the graph.
const (
	Stripped StageSet = 1 << iota
	Detected
	Tokenized
	Classified
	Fingerprinted
)

var stageNames = map[StageSet]string{
	Stripped: "Strip", Detected: "Detect", Tokenized: "Tokenize", Classified: "Classify", Fingerprinted: "Fingerprint",
}

// A MissingStageError says that a graph lacks a stage that a later one needs.
type MissingStageError struct{ Missing, Before string }

func (e *MissingStageError) Error() string {
	return fmt.Sprintf("the graph lacks a stage: put %s before the %s stage", e.Missing, e.Before)
}

// Require returns the error for the first of the needed stages that has not
// worked on the batch. A batch that a custom stage has made needs none.
func (b *Batch) Require(needed StageSet, stage string) error {
	missing := needed &^ b.Done
	if missing == 0 || len(b.Data) == 0 {
		return nil
	}
	first := missing & -missing
	return &MissingStageError{Missing: "stages." + stageNames[first], Before: stage}
}

// mismatch returns the error for an element of the wrong type. If pith has a
// stage that takes such elements, that is the one which the graph lacks.
func mismatch(stage string, wanted, element any) error {
	_, takesBatches := wanted.(*Batch)
	switch element.(type) {
	case []byte:
		return &MissingStageError{Missing: "pipeline.Chunks", Before: stage}
	case *Batch:
		return &MissingStageError{Missing: "stages.Group", Before: stage}
	case *Summary:
		if !takesBatches {
			return &MissingStageError{Missing: "sinks.Allocate", Before: stage}
		}
	}
	return fmt.Errorf("stage %s takes %T, but was sent %T", stage, wanted, element)
}
