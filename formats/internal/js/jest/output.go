package jest

import (
	"strings"

	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/formats/trace"
	"github.com/pith/pith/pipeline"
)

// An output is what a file's tests have logged. Jest does not say which test
// that was, but it gives the place of each call.
type output struct {
	testrun.Tail
	// highest is the call that stands highest in its file.
	highest pipeline.Place
	// awaitsFrame says that the last message has no place yet, and isScattered that the calls are not all in one file.
	awaitsFrame, isScattered bool
}

func (o *output) begin(label string) {
	o.Begin(label)
	o.isScattered = o.isScattered || o.awaitsFrame
	o.awaitsFrame = true
}

// noteFrame takes a frame under a message. The first is the call.
func (o *output) noteFrame(text string) {
	if !o.awaitsFrame || o.isScattered {
		return
	}
	call, isPlace := trace.Place(text)
	o.awaitsFrame = false
	switch {
	case !isPlace, o.highest.File != "" && o.highest.File != call.File:
		o.isScattered = true
	case o.highest.File == "" || call.Line < o.highest.Line:
		o.highest = pipeline.Place{File: pipeline.Copy(call.File), Line: call.Line}
	}
}

// isBelow reports whether all calls stand further down their file than where a test failed, and so are a later test's.
func (o *output) isBelow(failure *pipeline.Record) bool {
	isInTestFile := o.highest.File != "" && strings.HasSuffix(failure.Scope, o.highest.File)
	if o.isScattered || o.awaitsFrame || !isInTestFile {
		return false
	}
	lowest := 0
	for _, quote := range failure.Detail.Quotes {
		frame, isPlace := trace.Place(quote.Text)
		if isPlace && strings.HasPrefix(quote.Text, "at ") && frame.File == o.highest.File {
			lowest = max(lowest, frame.Line)
		}
	}
	return lowest > 0 && lowest < o.highest.Line
}

// settleOutput gives a file's last failure what no other took, since a helper or a hook may stand below every test.
func (p *parser) settleOutput() {
	if last := p.run.LastFailure(); last != nil && !p.early {
		p.printed.moveTo(&last.Record)
	}
}

func (o *output) moveTo(failure *pipeline.Record) {
	o.MoveTo(failure)
	o.reset()
}

func (o *output) reset() { *o = output{} }
