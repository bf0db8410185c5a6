package sinks

import (
	"github.com/pith/pith/internal/secrets"
	"github.com/pith/pith/pipeline"
)

// maskingNote tells the reader that the marks are not what the command printed.
const maskingNote = "\n" + tag + "secrets are masked as " + secrets.Masked + "\n"

// Fit lays out a summary within the budget. A page that shows a masked secret
// says so in its last line, unless only its required lines fit.
func (v View) Fit(summary *pipeline.Summary, budget int) (*Page, error) {
	page, err := v(summary, budget).Fit(budget)
	if err != nil {
		return page, err
	}
	text := page.tagged()
	if !secrets.HasMark(text) {
		return page, nil
	}
	if room := budget - len(maskingNote); len(text) > room {
		shorter, tooSmall := v(summary, room).Fit(room)
		if tooSmall != nil {
			return page, nil //nolint:nilerr // The page without the note fits.
		}
		page = shorter
	}
	page.notesMasking = true
	return page, nil
}
