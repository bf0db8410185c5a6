// Package signals reads the signs of failure in a rated line, for the stages
// that follow CI steps, judge a run and rank its evidence.
package signals

import (
	"github.com/pith/pith/formats/logs"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/internal/lazy"
	"github.com/pith/pith/pipeline"
)

// timeReach is how far into a line a logger puts its time.
const timeReach = 40

// How many kinds of line before and after an alarming one may be evidence.
const (
	KindsBeforeAlarm = 3
	KindsAfterAlarm  = 8
)

// IsAlarm reports whether a group is an error or sounds like one.
func IsAlarm(group *pipeline.Group) bool {
	return group.Alarm >= pipeline.Alarming || group.Level >= pipeline.Error
}

// RatingOf returns the rating that a line has from its record. A line in the
// middle of a record has none, and is rated as if it stood alone.
func RatingOf(line *pipeline.Line) pipeline.Rating {
	if line.Rating.Known {
		return line.Rating
	}
	return pipeline.Rating{Level: logs.Level(line.Text), WrapUp: logs.IsWrapUp(line.Text)}
}

// Alarm grades a line's words of failure, unless a custom stage has overruled them.
func Alarm(text string, rating pipeline.Rating) pipeline.Alarm {
	if rating.Overruled && rating.Level < pipeline.Error {
		return pipeline.Calm
	}
	return scan.Alarm(text)
}

// SpeaksOfFailure reports whether a line is an error, or states no level and sounds like one.
func SpeaksOfFailure(text string, rating pipeline.Rating) bool {
	if rating.Level != pipeline.Unrated {
		return rating.Level >= pipeline.Error
	}
	if logs.IsSuccess(text) {
		return false
	}
	return scan.Alarm(text) >= pipeline.Alarming || logs.IsFailureMark(text)
}

// IsTimed reports whether a line has a time of day near its start.
func IsTimed(text string) bool {
	for at := range min(len(text), timeReach) {
		if scan.Shaped(text[at:], "99:99:99") {
			return true
		}
	}
	return false
}

var labelledFailures = lazy.Regexp(
	`(?i)(^|[^\w.])[1-9]\d* (of \d+ |out of \d+ )?(test|spec|check|example|scenario|case|suite|assertion)s? (have |has )?failed|` +
		`\b(failures|failed|failing|errors)( tests)?: +[1-9]\d*($|[,;)]| +\w+:)`,
)

// LabelsFailures reports whether text counts failures in other words than
// CountsFailures knows: "3 tests failed", "Failures: 3".
func LabelsFailures(text string) bool {
	return scan.Contains(text, "ail", "AIL", "rrors") && labelledFailures().MatchString(text)
}

// CountsFailures reports whether text is a tool's summary: "Found 3 errors".
func CountsFailures(text string) bool {
	for word, count := range scan.Tally(text) {
		if count > 0 && scan.HasPrefix(word, "error", "fail") {
			return true
		}
	}
	return false
}
