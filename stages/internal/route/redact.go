package route

import (
	"github.com/pith/pith/internal/secrets"
	"github.com/pith/pith/pipeline"
)

// A redactor hides the secrets that only earlier lines give away: the body of a
// private key, and values that were declared secret.
type redactor struct {
	key      secrets.Key
	declared secrets.Declared
}

func (r *redactor) redactAll(lines []pipeline.Line) {
	for i := range lines {
		line := &lines[i]
		startsSecret := line.Declares || line.OpensKey
		if startsSecret || r.declared.Any() || r.key.Inside() {
			r.redact(line)
		}
	}
}

func (r *redactor) redact(line *pipeline.Line) {
	// A key without its heading starts in this line, any other in the next.
	isHeadless := line.OpensKey && secrets.IsHeadlessKey(line.Text)
	if isHeadless {
		r.key.Open()
	}
	if line.AsData != nil {
		replaceText(line.AsData, r.declared.Mask(line.AsData.Text))
	}
	redacted := r.declared.Mask(line.Text)
	if r.key.Inside() {
		redacted = r.key.Mask(redacted)
		line.AsData = nil // What was drawn over may be more of the key.
	}
	replaceText(line, redacted)
	if line.OpensKey && !isHeadless {
		r.key.Open()
	}
}

func replaceText(line *pipeline.Line, text string) {
	if text != line.Text {
		line.Whole = line.Envelope() + text
		line.Text = text
		line.Token = pipeline.NoToken
		line.Padding = 0
		line.Altered = true
	}
}
