package route

import (
	"bytes"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/internal/ci"
	"github.com/pith/pith/pipeline"
)

// A scriptSplitter takes off the lane prefixes that depend on earlier lines.
// The strip stage cannot, because it works on several batches at once.
type scriptSplitter struct {
	registry formats.Registry
	scripts  ci.Scripts
	// signs is made when it is first needed, which for most inputs is never.
	signs *formats.SignIndex
}

func (s *scriptSplitter) split(batch *pipeline.Batch) {
	if !s.scripts.Announced() && !bytes.Contains(batch.Data, []byte("$ ")) {
		return
	}
	changed := false
	for i := range batch.Lines {
		line := &batch.Lines[i]
		if s.scripts.Unwrap(line) {
			line.Mark, _ = ci.Mark(line)
			changed = true
		}
	}
	if !changed {
		return
	}
	if s.signs == nil {
		s.signs = s.registry.Index()
	}
	s.signs.Mark(batch.Lines)
}
