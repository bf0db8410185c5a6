package cli

import (
	"strings"

	"github.com/pith/pith"
	"github.com/pith/pith/sinks"
)

// A printout is a report in the form that the call asks for.
type printout struct {
	// text is for standard output, and plain is the same without colour.
	text, plain string
	// warnings are the notices that have gone to standard error.
	warnings string
}

// preparePrintout says the report's notices, unless the call asks for JSON, whose document holds them.
func preparePrintout[Document any](c *call, report *pith.Report, document func() Document, options pith.Options) (printout, error) {
	if c.json {
		var text strings.Builder
		err := sinks.WriteJSON(&text, document())
		return printout{text: text.String(), plain: text.String()}, err
	}
	out := printout{text: c.textOf(report, options), plain: report.Text}
	for _, notice := range report.Notices {
		if notice != sinks.OverBroad { // That one ends the excerpt itself.
			c.say("warning: " + notice)
			out.warnings += notice
		}
	}
	return out, nil
}
